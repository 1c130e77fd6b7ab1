// The spec of a SparkCluster. The CRD describes each field.
#pragma once

#include <optional>

#include "operator/apis/apache/common_spec.h"

namespace spark_operator::apis {

struct WorkerCountsSpec {
  std::optional<int64_t> init_workers;
  std::optional<int64_t> min_workers;
  std::optional<int64_t> max_workers;

  void Read(SpecReader& in);
};

struct ClusterTolerationsSpec {
  WorkerCountsSpec instance_config;

  void Read(SpecReader& in);
};

struct ClusterRoleSpec {
  ObjectParts stateful_set = {"statefulSet"};
  ObjectParts service = {"service"};

  void Read(SpecReader& in);
};

struct WorkerSpec : ClusterRoleSpec {
  ObjectParts autoscaler = {"horizontalPodAutoscaler"};

  void Read(SpecReader& in);  // NOLINT(bugprone-derived-method-shadowing-base-method): it calls the base's.
};

struct ClusterSpec : ApacheCommonSpec {
  bool suspend = false;
  ClusterTolerationsSpec cluster_tolerations;
  ClusterRoleSpec master_spec;
  WorkerSpec worker_spec;

  void Read(SpecReader& in);
};

// Any JSON is safe to pass. What is wrong with it is reported by BuildCluster.
ClusterSpec DecodeClusterSpec(const Json& spec);

}  // namespace spark_operator::apis
