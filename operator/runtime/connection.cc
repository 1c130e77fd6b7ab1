#include "operator/runtime/connection.h"

#include "operator/base/environment.h"
#include "operator/base/status.h"

namespace spark_operator::runtime {

absl::StatusOr<Connection> Connect(const ClusterChoice& choice, const Executor& executor,
                                   const kube::PoolOptions& pool) {
  auto config = kube::LoadClusterConfig({.kubeconfig = choice.kubeconfig,
                                         .context = choice.context,
                                         .environment = ProcessEnvironment(),
                                         .caller = choice.caller});
  if (!config.ok()) return Invalid(config.status().message());
  auto transport = kube::PooledTransport::Create(executor, *config, pool);
  if (!transport.ok())
    return Invalid("credentials for ", config->server.Authority(), ": ", transport.status().message());
  return Connection{*std::move(config), *std::move(transport)};
}

}  // namespace spark_operator::runtime
