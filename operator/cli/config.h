// The operator's settings, from a properties file and from --conf.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/base/json.h"
#include "operator/base/label_selector.h"
#include "operator/telemetry/log.h"

namespace spark_operator::cli {

struct Config {
  std::string name;
  std::vector<std::string> namespaces;  // One empty name means all.
  LabelSelector selector;
  int parallelism = 0;
  int termination_timeout_seconds = 0;
  bool trim_history = false;
  int sidecar_grace_seconds = 0;
  std::string template_folder;  // Empty if manifests may name no file.
  int max_requests_in_flight = 0;
  int requests_per_second = 0;
  int request_burst = 0;
  int request_timeout_seconds = 0;
  int probe_port = 0;
  LogLevel log_level = LogLevel::kInfo;

  std::vector<std::string> unknown_keys;
};

// `assignments` are KEY=VALUE, and win over the file, if one is named. An empty value means the default.
// Errors name the key and what it takes.
absl::StatusOr<Config> LoadConfig(const std::string& file, const std::vector<std::string>& assignments);

// The rows of the table in docs/configuration.md.
std::string ConfigReference();

}  // namespace spark_operator::cli
