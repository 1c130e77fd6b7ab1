// What several subcommands need.
#pragma once

#include <memory>

#include "operator/cli/arguments.h"
#include "operator/config/config.h"
#include "operator/kube/transport/pooled_transport.h"
#include "operator/spark/driver.h"

namespace spark_operator::cli {

struct Cluster {
  kube::ClusterConfig config;
  std::unique_ptr<kube::Transport> transport;
};

// From --kubeconfig, --context and the environment.
absl::StatusOr<Cluster> FindCluster(const Arguments& arguments, const Executor& executor,
                                    const kube::PoolOptions& pool);

// These two are for --namespace and --all-namespaces. The empty name means all.
absl::Status CheckNamespace(const Arguments& arguments);
std::string ChosenNamespace(const Arguments& arguments, const Cluster& cluster);

// From --config, --conf and the flags that stand for a key. It configures logging.
absl::StatusOr<Config> LoadSettings(const Arguments& arguments);
// Sets the level and the format, and logs the keys that are ignored.
void ConfigureLogging(const Config& config);
spark::TemplateReader TemplateReaderFor(const Config& config);
std::string Indented(const Json& value);
absl::Status Print(std::string_view text);

}  // namespace spark_operator::cli
