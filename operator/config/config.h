// The operator's settings, from a properties file, from --conf, and from what is reloaded while it runs.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/apis/kubeflow/options.h"
#include "operator/base/json.h"
#include "operator/base/label_selector.h"
#include "operator/telemetry/kubeflow_metrics.h"
#include "operator/telemetry/log.h"
#include "steps/application/admission.h"

namespace spark_operator::cli {

inline constexpr std::string_view kKeyPrefix = "spark.kubernetes.operator.";

struct Config {
  std::string name;
  bool serves_apache = false;
  bool serves_kubeflow = false;
  std::string own_namespace;         // Empty for the pod's or the context's.
  std::set<std::string> namespaces;  // One empty name means all.
  LabelSelector namespace_selector;
  LabelSelector selector;
  int parallelism = 0;
  int termination_timeout_seconds = 0;
  bool trim_history = false;
  int sidecar_grace_seconds = 0;
  bool driver_budgets = false;
  std::string template_folder;                                          // Empty if manifests may name no file.
  std::map<std::string, steps::QueueLimits, std::less<>> queue_limits;  // The empty name stands for all the others.

  apis::kubeflow::Options kubeflow;
  metrics::kubeflow::Options kubeflow_metrics;
  int listed_executors = 0;

  bool elects_leader = false;
  bool leads_for_life = false;
  std::string lease_name;
  int lease_seconds = 0;
  int renew_deadline_seconds = 0;
  int retry_seconds = 0;

  bool reloads = false;
  bool reloads_file = false;
  LabelSelector reload_selector;
  std::string reload_path;
  int reload_seconds = 0;

  int max_requests_in_flight = 0;
  int requests_per_second = 0;
  int request_burst = 0;
  int request_timeout_seconds = 0;
  int watch_silence_seconds = 0;

  int probe_port = 0;
  int sentinel_delay_seconds = 0;
  int metrics_port = 0;
  std::string metrics_path;
  LogLevel log_level = LogLevel::kInfo;
  bool logs_json = false;
  bool logs_settings = false;
  std::string secret_pattern;

  StringMap given;  // By whole key, as written.
  std::vector<std::string> unknown_keys;
  std::vector<std::string> needless_keys;  // Apache's operator has them, and ours has no use for them.
  std::vector<std::string> fixed_keys;     // Overrides of what takes a restart to change.

  // `key` is without the prefix.
  bool IsGiven(std::string_view key) const;
};

// `assignments` are KEY=VALUE, and win over the file, if one is named. An empty value means the default.
// Errors name the key and what it takes.
absl::StatusOr<Config> LoadConfig(const std::string& file, const std::vector<std::string>& assignments);

// Lays the hot keys of `overrides` over `base`. The result's lists of keys are about the overrides alone.
absl::StatusOr<Config> WithOverrides(const Config& base, const StringMap& overrides);

// The table in docs/configuration.md.
std::string ConfigReference();

}  // namespace spark_operator::cli
