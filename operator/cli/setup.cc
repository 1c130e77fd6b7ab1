#include "operator/cli/setup.h"

#include <iostream>

#include "operator/base/environment.h"
#include "operator/base/files.h"
#include "operator/base/status.h"
#include "operator/kube/http/kubeconfig.h"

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

absl::StatusOr<Config> LoadSettings(const Arguments& arguments) {
  absl::StatusOr<Config> config = LoadConfig(arguments.Last("--config"), arguments.All("--conf"));
  if (!config.ok()) return Invalid(config.status().message());
  SetLogLevel(config->log_level);
  for (const std::string& key : config->unknown_keys)
    Log(LogLevel::kWarning, "ignoring an unknown setting", {{"key", key}});
  return config;
}

spark::TemplateReader TemplateReaderFor(const Config& config) {
  if (config.template_folder.empty()) return {};
  return std::bind_front(ReadFileInside, config.template_folder);
}

absl::Status Print(std::string_view text) {
  std::cout << text << std::flush;
  return std::cout ? absl::OkStatus() : absl::UnavailableError("cannot write to standard output");
}

}  // namespace spark_operator::cli
