// The Service and the StatefulSet of a cluster's master, or of its workers.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/apache/cluster/cluster.h"

namespace spark_operator::apis {

struct StandaloneRole {
  const ClusterIdentity& who;
  const ClusterSpec& spec;
  std::string name;  // "master" or "worker".

  bool is_master() const { return name == "master"; }
  const ClusterRoleSpec& own_spec() const { return is_master() ? spec.master_spec : spec.worker_spec; }
  std::string Field() const { return "spec." + name + "Spec"; }
  std::string ServiceName() const;
  std::string SetName() const;
  Json Selector() const;
};

absl::StatusOr<Json> BuildService(const StandaloneRole& role);
absl::StatusOr<Json> BuildStatefulSet(const StandaloneRole& role, const spark::Conf& conf, int64_t replicas);

// Properties as JVM options, quoted for Spark's launcher and for Kubernetes' expansion of $(NAME). No shell reads them.
std::string JavaOptions(const StringMap& properties);

}  // namespace spark_operator::apis
