#include "operator/runtime/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/apis/kubeflow/application/notices.h"
#include "operator/apis/kubeflow/application/states.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"
#include "operator/cli/setup.h"
#include "operator/controllers/application/kubeflow_metrics.h"
#include "operator/controllers/cluster/cluster_controller.h"
#include "operator/controllers/connect/connect_controller.h"
#include "operator/controllers/schedule/schedule_controller.h"
#include "operator/runtime/version.h"

namespace spark_operator::cli {
namespace {

steps::Settings SettingsOf(const Config& config) {
  return {.trim_history = config.trim_history,
          .sidecar_grace = absl::Seconds(config.sidecar_grace_seconds),
          .driver_budgets = config.driver_budgets,
          .listed_executors = static_cast<size_t>(config.listed_executors)};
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
      apache_(config.name),
      kubeflow_(config.kubeflow),
      events_(executor, clients.events, config.name, config.max_requests_in_flight),
      admission_(executor),
      scope_(executor, clients.work,
             [this](const kube::Namespaces& namespaces) {
               for (const Served& each : served_) each.controller->Watch(namespaces);
             }),
      config_(executor, clients.work, config, std::bind_front(&Runtime::Apply, this)),
      grace_(absl::Seconds(config.termination_timeout_seconds)),
      end_(executor) {
  if (config.elects_leader) elector_.emplace(executor, clients.lease, ElectionOf(config));
  if (config.serves_apache) ServeApache(clients.work, config);
  if (config.serves_kubeflow) ServeKubeflow(clients.work, config);
}

controllers::ApplicationController& Runtime::ServeApplications(const apis::Dialect* dialect, kube::Client* client,
                                                               const Config& config, Served served) {
  controllers::ControllerOptions options = OptionsOf(config);
  options.admission = &admission_;
  auto controller = std::make_unique<controllers::ApplicationController>(executor_, dialect, client, options);
  controller->loop().OnReady([this] { OnReady(); });
  applications_.push_back(controller.get());
  served.controller = std::move(controller);
  served_.push_back(std::move(served));
  return *applications_.back();
}

void Runtime::ServeApache(kube::Client* client, const Config& config) {
  using enum steps::State;
  const auto names = [](const std::vector<steps::State>& states) {
    std::vector<std::string_view> all(states.size());
    std::ranges::transform(states, all.begin(), steps::NameOf);
    return all;
  };
  ServeApplications(&apache_, client, config, {.gauge = "applications", .states = names(steps::CommonStates())})
      .recorder()
      .AddListener(events_.ListenerFor(controllers::ResourceOf(apache_.names()), steps::ApplicationNotices));
  auto clusters = std::make_unique<controllers::ClusterController>(executor_, client, OptionsOf(config));
  clusters->recorder().AddListener(
      events_.ListenerFor(controllers::ResourceOf(apis::ClusterNames()), steps::ClusterNotices));
  served_.push_back(
      {std::move(clusters), "clusters", "", names({kSubmitted, kRunningHealthy, kSchedulingFailure, kFailed})});
}

void Runtime::ServeKubeflow(kube::Client* client, const Config& config) {
  metrics::kubeflow::Enable(config.kubeflow_metrics);
  Served applications = {.gauge = "kubeflow_applications", .queue = "spark-application-controller"};
  for (const apis::kubeflow::StateName& state : apis::kubeflow::kStates) applications.states.push_back(state.name);
  kubeflow_applications_ = &ServeApplications(&kubeflow_, client, config, std::move(applications));
  controllers::StatusRecorder& recorder = kubeflow_applications_->recorder();
  recorder.AddListener(
      events_.ListenerFor(controllers::ResourceOf(kubeflow_.names()), apis::kubeflow::ApplicationNotices));
  recorder.AddListener(controllers::CountKubeflowChanges(&kubeflow_applications_->applications()));
  served_.push_back(
      {std::make_unique<controllers::ScheduleController>(executor_, &kubeflow_, client, &events_, OptionsOf(config)),
       "schedules",
       "scheduled-spark-application-controller",
       {"Scheduled", "FailedValidation"}});
  served_.push_back({std::make_unique<controllers::ConnectController>(executor_, client, &events_, OptionsOf(config)),
                     "connect_servers",
                     "spark-connect-controller",
                     {"Ready", "NotReady"}});
}

Task<void> Runtime::Run() {
  if (!elector_) StartLeading();
  config_.Start();
  if (!ended_) co_await end_.Wait();
}

void Runtime::Apply(const Config& config) {
  admission_.SetLimits(config.queue_limits);
  for (controllers::ApplicationController* each : applications_) each->SetSettings(SettingsOf(config));
  for (const Served& each : served_)
    each.controller->loop().SetSentinelDelay(absl::Seconds(config.sentinel_delay_seconds));
  scope_.Set(config.namespaces, config.namespace_selector);
}

// A replica that cannot even list must not take the lead from one that can.
void Runtime::OnReady() {
  if (!Readiness().ok()) return;
  Log(LogLevel::kInfo, "ready");
  if (elector_) elector_->Start([this] { StartLeading(); }, std::bind_front(&Runtime::End, this));
}

void Runtime::StartLeading() {
  if (stopping_) return;
  leading_ = true;
  running_controllers_ = served_.size();
  Spawn(executor_, admission_.Run());
  for (const Served& each : served_) Spawn(executor_, RunController(each.controller->Lead()));
}

Task<void> Runtime::RunController(Task<void> controller) {
  co_await std::move(controller);
  if (--running_controllers_ == 0) co_await WindDown();
}

Task<void> Runtime::WindDown() {
  co_await events_.Drain(absl::Seconds(2));
  // A write that is still under way could land after the next leader's list, so then the Lease must expire.
  const bool is_idle = std::ranges::all_of(served_, [](const Served& each) { return each.controller->loop().idle(); });
  if (elector_ && is_idle) co_await elector_->Resign();
  End(absl::OkStatus());
}

void Runtime::Stop() {
  Log(LogLevel::kInfo, "stopping");
  if (std::exchange(stopping_, true) || !leading_) return End(absl::OkStatus());
  for (const Served& each : served_) each.controller->loop().Stop(grace_);
}

void Runtime::End(absl::Status result) {
  if (std::exchange(ended_, true)) return;
  result_ = std::move(result);
  end_.NotifyAll();
}

absl::Status Runtime::Readiness() {
  if (stopping_) return absl::UnavailableError("stopping");
  absl::Status readiness;
  for (controllers::ApplicationController* each : applications_) readiness.Update(each->loop().Readiness());
  if (readiness.message() != "starting") return readiness;
  RETURN_IF_ERROR(config_.Problem());
  RETURN_IF_ERROR(scope_.Problem());
  return readiness;
}

absl::Status Runtime::Liveness() {
  for (const Served& each : served_) RETURN_IF_ERROR(each.controller->Liveness());
  RETURN_IF_ERROR(scope_.Liveness());
  return config_.Liveness();
}

metrics::Readings Runtime::Readings() {
  metrics::Readings readings = {.version = kVersion,
                                .leader = leading_ && MayWrite(),
                                .healthy = Liveness().ok(),
                                .config_is_current = config_.Problem().ok() && scope_.Problem().ok()};
  for (const Served& each : served_) {
    metrics::ControllerReadings& controller = readings.controllers.emplace_back(each.controller->loop().Readings());
    controller.gauge = each.gauge;
    controller.queue = each.queue;
    for (const std::string_view state : each.states) controller.by_state.emplace(state, 0);
  }
  if (kubeflow_applications_ != nullptr)
    controllers::MeasureKubeflowRunning(kubeflow_applications_->applications(), kubeflow_applications_->pods());
  return readings;
}

}  // namespace spark_operator::cli
