#include "operator/runtime/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "operator/apis/native/group.h"
#include "operator/apis/registry/registry.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/runtime/version.h"

namespace spark_operator::runtime {
namespace {

std::vector<apis::ApiGroup> ServedGroups(const config::Config& config) {
  std::vector<apis::ApiGroup> groups = apis::ApiGroups(config.GroupSettings());
  std::erase_if(groups, [&](const apis::ApiGroup& group) { return !config.api_groups.contains(group.name); });
  if (!config.uses_policies) return groups;
  std::erase_if(groups.emplace_back(apis::native::PolicyGroup()).kinds, [&](const apis::Kind& kind) {
    return std::get<apis::PolicyRole>(kind.role).is_cluster_wide && !config.uses_cluster_policies;
  });
  return groups;
}

std::string PodName() {
  if (std::string name = Lookup(ProcessEnvironment(), "POD_NAME"); !name.empty()) return name;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

kube::ElectionOptions ElectionOf(const config::Config& config) {
  return {.for_life = config.leads_for_life,
          .ns = config.own_namespace,
          .lease_name = config.lease_name,
          .pod_name = PodName(),
          .lease_duration = absl::Seconds(config.lease_seconds),
          .renew_deadline = absl::Seconds(config.renew_deadline_seconds),
          .retry_period = absl::Seconds(config.retry_seconds),
          .missing_pod_advice = "set POD_NAME and spark.kubernetes.operator.namespace"};
}

}  // namespace

Runtime::Runtime(const Executor& executor, const Clients& clients, const config::Config& config)
    : executor_(executor),
      groups_(ServedGroups(config)),
      clock_([client = clients.work] { return client->ServerTime(); }),
      events_(executor, clients.events, config.name, config.max_requests_in_flight, clock_),
      admission_(executor, clock_),
      history_expiry_(clients.work, clock_, absl::Seconds(config.history_retention_seconds)),
      scope_(executor, clients.work,
             [this](const kube::Namespaces& namespaces) {
               for (const KindController& each : served_) each.controller->Watch(namespaces);
               history_expiry_.Watch(namespaces);
             }),
      config_(executor, clients.work, config, std::bind_front(&Runtime::Apply, this)),
      grace_(absl::Seconds(config.termination_timeout_seconds)),
      end_(executor) {
  if (config.elects_leader) elector_.emplace(executor, clients.lease, ElectionOf(config));
  SharedParts shared = {executor, clients.work, clock_, &events_, &admission_};
  if (config.uses_policies) shared.policies = &policies_.emplace(executor, clients.work);
  for (const apis::ApiGroup& group : groups_) {
    for (const apis::Kind& kind : group.kinds) served_.push_back(MakeController(group, kind, config, shared));
  }
  for (const KindController& each : served_) {
    if (each.applications != nullptr) each.applications->loop().OnList([this] { OnList(); });
  }
}

Task<void> Runtime::Run() {
  if (!elector_) StartLeading();
  config_.Start();
  if (!ended_) co_await end_.Wait();
}

void Runtime::Apply(const config::Config& config) {
  admission_.SetRules(config.queue);
  events_.Configure(config.events_enabled, config.excludes_event);
  for (const KindController& each : served_) {
    if (each.applications != nullptr) each.applications->SetSettings(StepSettingsOf(config));
    if (each.applications != nullptr) each.applications->SetPrices(config.prices);
    each.controller->loop().SetSentinelDelay(absl::Seconds(config.sentinel_delay_seconds));
  }
  scope_.Set(config.namespaces, config.namespace_selector);
}

// A replica that cannot even list must not take the lead from one that can.
void Runtime::OnList() {
  if (was_ready_ || !Readiness().ok()) return;
  was_ready_ = true;
  Log(LogLevel::kInfo, "ready");
  if (elector_) elector_->Start([this] { StartLeading(); }, std::bind_front(&Runtime::End, this));
}

void Runtime::StartLeading() {
  if (stopping_) return;
  leading_ = true;
  running_controllers_ = served_.size();
  if (policies_) Spawn(executor_, policies_->Run());
  Spawn(executor_, history_expiry_.Run());
  for (const KindController& each : served_) Spawn(executor_, RunController(each.controller->Lead()));
  // Last, so that it finds the new lists under way, and plans nothing from a standby's caches.
  Spawn(executor_, admission_.Run());
}

Task<void> Runtime::RunController(Task<void> controller) {
  co_await std::move(controller);
  if (--running_controllers_ == 0) co_await Shutdown();
}

Task<void> Runtime::Shutdown() {
  co_await events_.Drain(absl::Seconds(2));
  // A write that is still under way could land after the next leader's list, so then the Lease must expire.
  const bool is_idle =
      std::ranges::all_of(served_, [](const KindController& each) { return each.controller->loop().idle(); });
  if (elector_ && is_idle) co_await elector_->Resign();
  End(absl::OkStatus());
}

void Runtime::Stop() {
  Log(LogLevel::kInfo, "stopping");
  if (std::exchange(stopping_, true) || !leading_) return End(absl::OkStatus());
  for (const KindController& each : served_) each.controller->loop().Stop(grace_);
}

void Runtime::End(absl::Status result) {
  if (std::exchange(ended_, true)) return;
  result_ = std::move(result);
  end_.NotifyAll();
}

absl::Status Runtime::Readiness() {
  if (stopping_) return absl::UnavailableError("stopping");
  absl::Status readiness;
  absl::Status missing;
  bool serves_one = false;
  // Only applications count, since they must run on clusters that lack the other kinds' CRDs. An API whose CRDs or
  // rights are missing does not hold up the other.
  for (const KindController& each : served_) {
    if (each.applications == nullptr) continue;
    const absl::Status state = each.applications->loop().Readiness();
    serves_one = serves_one || state.ok();
    (kube::IsNotServed(state) || kube::HttpCode(state) == 403 ? missing : readiness).Update(state);
  }
  if (!serves_one) readiness.Update(missing);
  if (!kube::IsNotListedYet(readiness)) return readiness;
  RETURN_IF_ERROR(config_.Problem());
  RETURN_IF_ERROR(scope_.Problem());
  return readiness;
}

absl::Status Runtime::Liveness() {
  for (const KindController& each : served_) RETURN_IF_ERROR(each.controller->Liveness());
  RETURN_IF_ERROR(scope_.Liveness());
  if (policies_) RETURN_IF_ERROR(policies_->Liveness());
  return config_.Liveness();
}

metrics::Readings Runtime::Readings() {
  metrics::Readings readings = {.version = kVersion,
                                .leader = leading_ && MayWrite(),
                                .healthy = Liveness().ok(),
                                .config_is_current = config_.Problem().ok() && scope_.Problem().ok(),
                                .gauges = admission_.Gauges()};
  for (const KindController& each : served_) {
    metrics::ControllerReadings& controller = readings.controllers.emplace_back(each.controller->loop().Readings());
    controller.gauge = each.kind->metrics.gauge;
    controller.gauges = each.controller->Gauges();
    controller.queue = each.kind->metrics.work_queue;
    for (const std::string_view state : each.kind->metrics.states) controller.by_state.emplace(state, 0);
    if (each.before_scrape) each.before_scrape();
  }
  return readings;
}

}  // namespace spark_operator::runtime
