#include "operator/cli/runtime.h"

#include <unistd.h>

#include <array>

#include "operator/apis/apache/cluster.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"
#include "operator/cli/setup.h"
#include "operator/cli/version.h"

namespace spark_operator::cli {
namespace {

steps::Settings SettingsOf(const Config& config) {
  return {.trim_history = config.trim_history,
          .sidecar_grace = absl::Seconds(config.sidecar_grace_seconds),
          .driver_budgets = config.driver_budgets};
}

controllers::ControllerOptions OptionsOf(const Config& config) {
  return {.operator_name = config.name,
          .selector = config.selector,
          .parallelism = config.parallelism,
          .settings = SettingsOf(config),
          .read_template = TemplateReaderFor(config)};
}

std::string PodName() {
  if (std::string name = Lookup(ProcessEnvironment(), "POD_NAME"); !name.empty()) return name;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

kube::ElectionOptions ElectionOf(const Config& config) {
  return {.for_life = config.leads_for_life,
          .ns = config.own_namespace,
          .lease_name = config.lease_name,
          .pod_name = PodName(),
          .lease_duration = absl::Seconds(config.lease_seconds),
          .renew_deadline = absl::Seconds(config.renew_deadline_seconds),
          .retry_period = absl::Seconds(config.retry_seconds)};
}

}  // namespace

Runtime::Runtime(const Executor& executor, const Clients& clients, const Config& config)
    : executor_(executor),
      dialect_(config.name),
      applications_(executor, &dialect_, clients.work, OptionsOf(config)),
      clusters_(executor, clients.work, OptionsOf(config)),
      events_(executor, clients.events, config.name),
      scope_(executor, clients.work,
             [this](const kube::Namespaces& namespaces) {
               applications_.loop().Watch(namespaces);
               clusters_.Watch(namespaces);
             }),
      config_(executor, clients.work, config, std::bind_front(&Runtime::Apply, this)),
      grace_(absl::Seconds(config.termination_timeout_seconds)),
      end_(executor) {
  if (config.elects_leader) elector_.emplace(executor, clients.lease, ElectionOf(config));
  applications_.recorder().AddListener(
      events_.ListenerFor(controllers::ResourceOf(dialect_.names()), steps::ApplicationNotices));
  clusters_.recorder().AddListener(
      events_.ListenerFor(controllers::ResourceOf(apis::ClusterNames()), steps::ClusterNotices));
  applications_.loop().OnReady([this] { OnReady(); });
}

Task<void> Runtime::Run() {
  if (!elector_) StartLeading();
  config_.Start();
  if (!ended_) co_await end_.Wait();
}

void Runtime::Apply(const Config& config) {
  applications_.SetSettings(SettingsOf(config));
  for (controllers::ControlLoop* loop : {&applications_.loop(), &clusters_.loop()}) {
    loop->SetSentinelDelay(absl::Seconds(config.sentinel_delay_seconds));
  }
  scope_.Set(config.namespaces, config.namespace_selector);
}

// A replica that cannot even list must not take the lead from one that can.
void Runtime::OnReady() {
  if (stopping_) return;
  Log(LogLevel::kInfo, "ready");
  if (elector_) elector_->Start([this] { StartLeading(); }, std::bind_front(&Runtime::End, this));
}

void Runtime::StartLeading() {
  if (stopping_) return;
  leading_ = true;
  running_controllers_ = 2;
  Spawn(executor_, RunController(applications_.loop().Lead()));
  Spawn(executor_, RunController(clusters_.Lead()));
}

Task<void> Runtime::RunController(Task<void> controller) {
  co_await std::move(controller);
  if (--running_controllers_ == 0) co_await WindDown();
}

Task<void> Runtime::WindDown() {
  co_await events_.Drain(absl::Seconds(2));
  // A write that is still under way could land after the next leader's list, so then the Lease must expire.
  if (elector_ && applications_.loop().idle() && clusters_.loop().idle()) co_await elector_->Resign();
  End(absl::OkStatus());
}

void Runtime::Stop() {
  Log(LogLevel::kInfo, "stopping");
  if (std::exchange(stopping_, true) || !leading_) return End(absl::OkStatus());
  applications_.loop().Stop(grace_);
  clusters_.loop().Stop(grace_);
}

void Runtime::End(absl::Status result) {
  if (std::exchange(ended_, true)) return;
  result_ = std::move(result);
  end_.NotifyAll();
}

absl::Status Runtime::Readiness() {
  if (stopping_) return absl::UnavailableError("stopping");
  absl::Status readiness = applications_.loop().Readiness();
  if (readiness.message() != "starting") return readiness;
  RETURN_IF_ERROR(config_.Problem());
  RETURN_IF_ERROR(scope_.Problem());
  return readiness;
}

absl::Status Runtime::Liveness() {
  RETURN_IF_ERROR(applications_.loop().Liveness());
  RETURN_IF_ERROR(clusters_.Liveness());
  RETURN_IF_ERROR(scope_.Liveness());
  return config_.Liveness();
}

metrics::Readings Runtime::Readings() {
  using enum steps::State;
  metrics::Readings readings = {.version = kVersion,
                                .leader = leading_ && MayWrite(),
                                .healthy = Liveness().ok(),
                                .config_is_current = config_.Problem().ok() && scope_.Problem().ok(),
                                .applications = applications_.loop().Readings(),
                                .clusters = clusters_.loop().Readings()};
  // A state that empties must read zero, and not keep its last value in a graph.
  for (const steps::State state : steps::AllStates()) readings.applications.by_state.emplace(NameOf(state), 0);
  for (const steps::State state : {kSubmitted, kRunningHealthy, kSchedulingFailure, kFailed})
    readings.clusters.by_state.emplace(NameOf(state), 0);
  return readings;
}

}  // namespace spark_operator::cli
