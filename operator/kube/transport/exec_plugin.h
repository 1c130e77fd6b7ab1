// Credentials from a program, such as `aws eks get-token` or gke-gcloud-auth-plugin.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "operator/kube/transport/cluster_config.h"

namespace spark_operator::kube {

struct ExecCredential {
  std::string token;
  std::string certificate;
  std::string key;
  absl::Time expires = absl::InfiniteFuture();
};

// Blocks until the plugin ends, and kills it after `timeout`. Its standard error joins ours.
// Errors never quote its output.
absl::StatusOr<ExecCredential> RunExecPlugin(const ExecPlugin& plugin, absl::Duration timeout);

}  // namespace spark_operator::kube
