// SparkCluster in spark.apache.org/v1: a standalone master and its workers. No I/O, and any JSON is safe to pass.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/apache/cluster/spec.h"
#include "operator/apis/dialect.h"
#include "steps/cluster/cluster.h"

namespace spark_operator::apis {

inline constexpr const char* kClusterLabel = "spark.operator/spark-cluster-name";
inline constexpr const char* kRoleLabel = "spark-role";

const ApiNames& ClusterNames();

struct ClusterIdentity {
  std::string ns;
  std::string name;
  std::string operator_name;
  // Format 1 overrode a template's grace period and DNS settings. Its StatefulSets stay so until their next edit.
  bool is_of_format_1 = false;
};

struct ClusterObjects {
  std::vector<Json> objects;   // In the order of creation, so that workers never run without their policy.
  std::string autoscaled_set;  // The StatefulSet whose replicas are an autoscaler's to change, if any.
  std::vector<std::string> warnings;
};

// Errors name the field.
absl::StatusOr<ClusterObjects> BuildCluster(const ClusterIdentity& who, const ClusterSpec& spec);

// The pod template of one of those StatefulSets, in which Spark's container requests what its process takes, even if
// the template asks for nothing.
Json SizedTemplate(const Json& stateful_set);

int64_t MinimumWorkers(const ClusterSpec& spec);

// Null if there is nothing to write.
Json EncodeClusterStatus(const steps::Status& status, int64_t ready_workers, int64_t generation, const Json& stored);

}  // namespace spark_operator::apis
