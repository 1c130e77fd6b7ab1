#include "operator/cli/commands.h"

#include <iostream>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "operator/apis/apache/apache.h"
#include "operator/base/environment.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/config.h"
#include "operator/controllers/application_controller.h"
#include "operator/controllers/release_finalizers.h"
#include "operator/kube/http/kubeconfig.h"
#include "operator/kube/http/pooled_transport.h"
#include "operator/telemetry/probe_server.h"
#include "sentinel/health.h"

namespace spark_operator::cli {
namespace {

struct Cluster {
  kube::ClusterConfig config;
  std::unique_ptr<kube::Transport> transport;
};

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

ProbeRoutes Probes(const controllers::ApplicationController& controller) {
  const auto reply = [](const absl::Status& state, const char* good, int bad_code) {
    return state.ok() ? ProbeReply{200, good} : ProbeReply{bad_code, std::string(state.message())};
  };
  return {
      {"/readyz", [&controller, reply] { return reply(controller.Readiness(), "started", 400); }},
      {"/healthz",
       [&controller, reply] { return reply(sentinel::Liveness(controller.BusySince(), absl::Now()), "healthy", 500); }},
  };
}

Task<void> Await(Task<absl::StatusOr<int>> task, absl::StatusOr<int>* result) { *result = co_await std::move(task); }

}  // namespace

absl::Status RunOperator(const Arguments& arguments) {
  const absl::StatusOr<Config> config = LoadConfig(arguments.Last("--config"), arguments.All("--conf"));
  if (!config.ok()) return Invalid(config.status().message());
  SetLogLevel(config->log_level);
  for (const std::string& key : config->unknown_keys)
    Log(LogLevel::kWarning, "ignoring an unknown setting", {{"key", key}});

  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster,
                   FindCluster(arguments, loop.executor(), {.max_in_flight = config->max_requests_in_flight}));
  kube::Client client(cluster.transport.get(), {.timeout = absl::Seconds(config->request_timeout_seconds),
                                                .requests_per_second = static_cast<double>(config->requests_per_second),
                                                .burst = config->request_burst});
  const apis::Apache dialect(config->name);
  controllers::ApplicationController controller(
      loop.executor(), &dialect, &client,
      {.namespaces = config->namespaces,
       .parallelism = config->parallelism,
       .settings = {.trim_history = config->trim_history,
                    .sidecar_grace = absl::Seconds(config->sidecar_grace_seconds)}});
  controller.recorder().AddListener(controllers::LogChanges);

  const absl::StatusOr<uint16_t> port = ServeProbes(loop.executor(), config->probe_port, Probes(controller));
  if (!port.ok()) return Within("spark.kubernetes.operator.health.probePort", port.status());
  // A second signal ends the wait for running reconciles. Being cut off at any point is safe.
  loop.OnTermination([&controller, grace = absl::Seconds(config->termination_timeout_seconds)]() mutable {
    Log(LogLevel::kInfo, "stopping");
    controller.Stop(std::exchange(grace, absl::ZeroDuration()));
  });
  Log(LogLevel::kInfo, "starting",
      {{"server", cluster.config.server.Authority()},
       {"namespaces", config->namespaces[0].empty() ? "*" : absl::StrJoin(config->namespaces, ",")},
       {"probePort", absl::StrCat(*port)}});
  loop.Run(controller.Run());
  return absl::OkStatus();
}

absl::Status PrintCrds(const Arguments& arguments) {
  if (arguments.Has("--api") && arguments.Last("--api") != "apache") {
    return Invalid("--api is \"", arguments.Last("--api"), "\", but apache is the only API that is served");
  }
  std::cout << apis::Apache::Crd() << std::flush;
  return std::cout ? absl::OkStatus() : absl::UnavailableError("cannot write to standard output");
}

absl::Status Release(const Arguments& arguments) {
  const bool everywhere = arguments.Has("--all-namespaces");
  std::string ns = arguments.Last("--namespace");
  if (everywhere && !ns.empty()) return Invalid("--namespace and --all-namespaces exclude each other");
  if (!ns.empty() && !IsDnsLabel(ns)) return Invalid("--namespace \"", ns, "\" is not the name of a namespace");
  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster, FindCluster(arguments, loop.executor(), {}));
  if (!everywhere && ns.empty()) ns = cluster.config.default_namespace;
  kube::Client client(cluster.transport.get(), {});
  absl::StatusOr<int> count;
  loop.Run(Await(controllers::ReleaseFinalizers(&client, apis::Apache("").names(), ns), &count));
  RETURN_IF_ERROR(count.status());
  std::cout << "Objects released in " << (everywhere ? "all namespaces" : "namespace " + ns) << ": " << *count << "\n";
  return absl::OkStatus();
}

}  // namespace spark_operator::cli
