// Finding the cluster, as kubectl and client-go do.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "operator/kube/transport/cluster_config.h"

namespace spark_operator::kube {

struct ConfigSources {
  std::string kubeconfig;  // --kubeconfig
  std::string context;     // --context
  StringMap environment;
  std::string service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";
};

// Uses the first of: --kubeconfig, the files in KUBECONFIG, the pod's account, ~/.kube/config.
// Errors name the file and the field, and never quote a credential.
absl::StatusOr<ClusterConfig> LoadClusterConfig(const ConfigSources& sources);

}  // namespace spark_operator::kube
