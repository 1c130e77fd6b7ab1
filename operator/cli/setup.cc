#include "operator/cli/setup.h"

#include <iostream>

#include "operator/base/environment.h"
#include "operator/base/files.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/config/kubeflow_flags.h"
#include "operator/kube/transport/kubeconfig.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator::cli {

absl::StatusOr<Cluster> FindCluster(const Arguments& arguments, const Executor& executor,
                                    const kube::PoolOptions& pool) {
  auto config = kube::LoadClusterConfig({.kubeconfig = arguments.Last("--kubeconfig"),
                                         .context = arguments.Last("--context"),
                                         .environment = ProcessEnvironment()});
  if (!config.ok()) return Invalid(config.status().message());
  auto transport = kube::PooledTransport::Create(executor, *config, pool);
  if (!transport.ok())
    return Invalid("credentials for ", config->server.Authority(), ": ", transport.status().message());
  return Cluster{*std::move(config), *std::move(transport)};
}

absl::Status CheckNamespace(const Arguments& arguments) {
  if (!arguments.Has("--namespace")) return absl::OkStatus();
  const std::string ns = arguments.Last("--namespace");
  if (arguments.Has("--all-namespaces")) return Invalid("--namespace and --all-namespaces exclude each other");
  return IsDnsLabel(ns) ? absl::OkStatus() : Invalid("--namespace \"", ns, "\" is not the name of a namespace");
}

std::string ChosenNamespace(const Arguments& arguments, const Cluster& cluster) {
  if (arguments.Has("--all-namespaces")) return "";
  return arguments.Has("--namespace") ? arguments.Last("--namespace") : cluster.config.default_namespace;
}

absl::StatusOr<Config> LoadSettings(const Arguments& arguments) {
  std::vector<std::string> assignments = arguments.All("--conf");
  ASSIGN_OR_RETURN(const FlagSettings flags, SettingsFromFlags(arguments));
  assignments.append_range(flags.assignments);
  absl::StatusOr<Config> config = LoadConfig(arguments.Last("--config"), assignments);
  if (!config.ok()) return Invalid(config.status().message());
  SetSecretPattern(config->secret_pattern);
  ConfigureLogging(*config);
  for (const std::string& flag : flags.ignored)
    Log(LogLevel::kWarning, "ignoring a flag of Kubeflow's operator", {{"flag", flag}});
  return config;
}

void ConfigureLogging(const Config& config) {
  ConfigureLog(config.log_level, config.logs_json ? LogFormat::kJson : LogFormat::kText);
  for (const std::string& key : config.unknown_keys)
    Log(LogLevel::kWarning, "ignoring an unknown setting", {{"key", key}});
  for (const std::string& key : config.fixed_keys)
    Log(LogLevel::kWarning, "ignoring a setting that cannot change while the operator runs", {{"key", key}});
  for (const std::string& key : config.needless_keys)
    Log(LogLevel::kInfo, "ignoring a setting that only Apache's operator needs", {{"key", key}});
}

spark::TemplateReader TemplateReaderFor(const Config& config) {
  if (config.template_folder.empty()) return {};
  return std::bind_front(ReadFileInside, config.template_folder);
}

std::string Indented(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

absl::Status Print(std::string_view text) {
  std::cout << text << std::flush;
  return std::cout ? absl::OkStatus() : absl::UnavailableError("cannot write to standard output");
}

}  // namespace spark_operator::cli
