// Finding the cluster, as kubectl and client-go do.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "operator/kube/transport/cluster_config.h"

namespace spark_operator::kube {

// Who needs the cluster. That decides where it is looked for, and what an exec plugin may do.
enum class Caller {
  kOperator,           // The pod's account comes before ~/.kube/config. A plugin has a time limit.
  kCompletion,         // The order is kubectl's. A plugin has a time limit, since nobody sees its prompts.
  kCommand,            // The order is kubectl's, and a plugin may take its time.
  kCommandInTerminal,  // The same, and a plugin may read standard input.
};

struct ConfigSources {
  std::string kubeconfig;  // --kubeconfig
  std::string context;     // --context
  StringMap environment;
  Caller caller = Caller::kOperator;
  std::string service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";
};

// The operator uses the first of: --kubeconfig, the files in KUBECONFIG, the pod's account, ~/.kube/config.
// The others use the pod's account only if the kubeconfig names no cluster, and its namespace if that names none.
// Errors name the file and the field, and never quote a credential.
absl::StatusOr<ClusterConfig> LoadClusterConfig(const ConfigSources& sources);

}  // namespace spark_operator::kube
