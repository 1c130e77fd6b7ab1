// run: putting the operator together.

#include <boost/asio/this_coro.hpp>

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "operator/apis/apache/apache.h"
#include "operator/apis/apache/cluster.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/setup.h"
#include "operator/controllers/application_controller.h"
#include "operator/controllers/cluster_controller.h"
#include "operator/controllers/event_recorder.h"
#include "operator/telemetry/probe_server.h"
#include "sentinel/health.h"

namespace spark_operator::cli {
namespace {

ProbeRoutes Probes(const controllers::ApplicationController& controller,
                   const controllers::ClusterController& clusters) {
  const auto reply = [](const absl::Status& state, const char* good, int bad_code) {
    return state.ok() ? ProbeReply{200, good} : ProbeReply{bad_code, std::string(state.message())};
  };
  return {
      {"/readyz", [&controller, reply] { return reply(controller.Readiness(), "started", 400); }},
      {"/healthz",
       [&controller, &clusters, reply] {
         return reply(sentinel::Liveness(std::min(controller.BusySince(), clusters.BusySince()), absl::Now()),
                      "healthy", 500);
       }},
  };
}

Task<void> RunThenNotify(Task<void> task, bool* ended, Waiters* waiters) {
  co_await std::move(task);
  *ended = true;
  waiters->NotifyAll();
}

Task<void> Serve(controllers::ApplicationController* applications, controllers::ClusterController* clusters,
                 controllers::EventRecorder* events) {
  const Executor executor = co_await boost::asio::this_coro::executor;
  bool clusters_ended = false;
  Waiters waiters(executor);
  Spawn(executor, RunThenNotify(clusters->Run(), &clusters_ended, &waiters));
  co_await applications->Run();
  if (!clusters_ended) co_await waiters.Wait();
  co_await events->Drain(absl::Seconds(2));
}

}  // namespace

absl::Status RunOperator(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Config config, LoadSettings(arguments));
  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster,
                   FindCluster(arguments, loop.executor(), {.max_in_flight = config.max_requests_in_flight}));
  const kube::ClientOptions client_options = {.timeout = absl::Seconds(config.request_timeout_seconds),
                                              .requests_per_second = static_cast<double>(config.requests_per_second),
                                              .burst = config.request_burst};
  kube::Client client(cluster.transport.get(), client_options);
  const apis::Apache dialect(config.name);
  const controllers::ControllerOptions options = {
      .operator_name = config.name,
      .namespaces = config.namespaces,
      .selector = config.selector,
      .parallelism = config.parallelism,
      .settings = {.trim_history = config.trim_history, .sidecar_grace = absl::Seconds(config.sidecar_grace_seconds)},
      .read_template = TemplateReaderFor(config)};
  controllers::ApplicationController controller(loop.executor(), &dialect, &client, options);
  controllers::ClusterController clusters(loop.executor(), &client, options);

  ASSIGN_OR_RETURN(const auto event_transport,
                   kube::PooledTransport::Create(loop.executor(), cluster.config,
                                                 {.max_in_flight = controllers::EventRecorder::kSenders}));
  kube::Client event_client(event_transport.get(), client_options);
  controllers::EventRecorder events(loop.executor(), &event_client, config.name);
  controller.recorder().AddListener(controllers::LogChanges);
  controller.recorder().AddListener(
      events.ListenerFor(controllers::ResourceOf(dialect.names()), steps::ApplicationNotices));
  clusters.recorder().AddListener(controllers::LogChanges);
  clusters.recorder().AddListener(
      events.ListenerFor(controllers::ResourceOf(apis::ClusterNames()), steps::ClusterNotices));

  const absl::StatusOr<uint16_t> port = ServeProbes(loop.executor(), config.probe_port, Probes(controller, clusters));
  if (!port.ok()) return Within("spark.kubernetes.operator.health.probePort", port.status());
  // A second signal ends the wait for running reconciles. Being cut off at any point is safe.
  loop.OnTermination([&controller, &clusters, grace = absl::Seconds(config.termination_timeout_seconds)]() mutable {
    Log(LogLevel::kInfo, "stopping");
    clusters.Stop(grace);
    controller.Stop(std::exchange(grace, absl::ZeroDuration()));
  });
  Log(LogLevel::kInfo, "starting",
      {{"server", cluster.config.server.Authority()},
       {"namespaces", config.namespaces[0].empty() ? "*" : absl::StrJoin(config.namespaces, ",")},
       {"probePort", absl::StrCat(*port)}});
  loop.Run(Serve(&controller, &clusters, &events));
  return absl::OkStatus();
}

}  // namespace spark_operator::cli
