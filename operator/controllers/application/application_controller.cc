#include "operator/controllers/application/application_controller.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "operator/base/status.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/metrics.h"
#include "operator/controllers/application/queue_entry.h"
#include "operator/controllers/application/reconcile.h"
#include "operator/controllers/framework/status_log.h"
#include "operator/controllers/policy/policy_catalog.h"
#include "operator/release/finalizers.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {

ApplicationController::ApplicationController(const Executor& executor, const apis::Dialect* dialect,
                                             kube::Client* client, const ApplicationOptions& options)
    : context_(executor, dialect, client, options), loop_(executor, client, Parts()) {
  context_.loop = &loop_;
  if (options.queue != nullptr) context_.queue_source = options.queue->AddSource(QueueSource());
  context_.applications.SetListener(std::bind_front(&ApplicationController::OnApplication, this));
  context_.pods.SetListener(std::bind_front(&ApplicationController::OnPod, this));
  context_.budgets.store().SetListener(std::bind_front(&ApplicationController::OnBudget, this));
  if (PolicyCatalog* policies = options.common.policies)
    policies->AddListener(std::bind_front(&ApplicationController::OnPolicies, this));
  recorder().AddListener(LogChanges(dialect->names().DistinctKind()));
  recorder().AddListener(MeasureAttempts());
}

ControlLoop::Parts ApplicationController::Parts() {
  using enum kube::WatchSet::IfForbidden;
  // With the feature off, budgets are watched only to delete those that an earlier process made.
  const auto without_budgets = context_.options.settings.driver_budgets ? kGoOnAndRetry : kGoOnWithout;
  return {.resources = &context_.applications,
          .other_sources = {{context_.pods.source()}, {context_.budgets.store().source(), without_budgets}},
          .kind = context_.dialect->names().DistinctKind(),
          .parallelism = context_.options.parallelism,
          .reconcile = std::bind_front(ApplicationReconcile::Run, &context_),
          .forget =
              [this](const std::string& key) {
                context_.memories.erase(key);
                context_.departed.erase(key);
                context_.ended_awaiting_policies.erase(key);
              },
          .note_refusal = std::bind_front(&ApplicationContext::NoteRefusal, &context_),
          .leave = std::bind_front(&ApplicationController::Leave, this),
          .clock = context_.options.common.clock,
          .events = context_.options.common.events};
}

void ApplicationController::Watch(const kube::Namespaces& namespaces) {
  context_.workloads.Watch(namespaces);
  loop_.Watch(namespaces);
}

Task<void> ApplicationController::Lead() {
  context_.workloads.ListAgain();
  return loop_.Lead();
}

absl::Status ApplicationController::Liveness() {
  RETURN_IF_ERROR(loop_.Liveness());
  return context_.workloads.Liveness();
}

void ApplicationController::SetSettings(const steps::Settings& settings) {
  const steps::Settings before = std::exchange(context_.options.settings, settings);
  if (before.suspend_stops_attempt || !settings.suspend_stops_attempt) return;
  for (const ResourcePtr& each : applications().List("")) {
    if (each->summary.phase < steps::Phase::kStopping) loop_.Add(each->meta.key(), kube::Lane::kBulk);
  }
}

std::vector<metrics::Gauge> ApplicationController::Gauges() const { return LongestWaits(context_); }

Task<absl::Status> ApplicationController::Leave(std::string ns) {
  release::Scope scope = {ns, context_.options.common.selector.text(), context_.pods.source()->In(ns).label_selector};
  const absl::StatusOr<int> count =
      co_await release::RemoveFinalizers(context_.client, context_.options.finalizers, std::move(scope));
  if (count.ok()) Log(LogLevel::kInfo, "left a namespace", {{"namespace", ns}, {"released", absl::StrCat(*count)}});
  if (kube::HttpCode(count.status()) != 403) co_return count.status();
  Log(LogLevel::kWarning, "left a namespace with no rights to free it; run spark-operator release there",
      {{"namespace", ns}, {"error", count.status().message()}});
  co_return absl::OkStatus();
}

AdmissionQueue::Source ApplicationController::QueueSource() {
  const auto is_listed = [this](std::string_view ns) {
    // An API that cannot be listed here launches nothing, and must not hold up the others.
    const absl::Status listed = loop_.Listed(ns);
    return listed.ok() || kube::HttpCode(listed) == 403 || kube::IsNotServed(listed);
  };
  return {.is_listed =
              [=, this](std::string_view ns) {
                return ns.empty() ? std::ranges::all_of(loop_.watched(), is_listed) : is_listed(ns);
              },
          .keys = std::bind_front(QueueKeys, std::cref(context_)),
          .read = std::bind_front(ReadQueueEntry, std::cref(context_)),
          .wake = std::bind_front(&ControlLoop::Add, &loop_)};
}

void ApplicationController::Changed(const std::string& key, kube::Lane lane) {
  context_.InvalidateQueueEntry(key);
  loop_.Add(key, lane);
}

void ApplicationController::OnApplication(const ResourceView* before, const ResourceView* after) {
  context_.meter.OnApplication(before, after);
  const ResourceView& application = after != nullptr ? *after : *before;
  const std::string key = application.meta.key();
  for (const ResourceView* version : {before, after}) {
    if (version != nullptr && version->try_number) WakeOtherTries(*version);
  }
  if (after == nullptr && !context_.options.common.selector.text().empty()) context_.departed[key] = before->meta.uid;
  // A running reconcile is writing this version's status. The change is that write, or it makes the write conflict.
  // Either way that reconcile sees it, so none is queued.
  if (const auto recording = context_.recording.find(key);
      recording != context_.recording.end() && before != nullptr && after != nullptr &&
      recording->second == before->meta.version && after->DiffersOnlyInStatus(*before)) {
    return context_.InvalidateQueueEntry(key);
  }
  if (before == nullptr || after == nullptr) context_.InvalidateQueueEntry(LabelKeyOf(application.meta));
  // A list brings every finished application, and hardly any of them needs a request.
  if (before == nullptr && application.IsAtRest()) return Changed(key, kube::Lane::kBackground);
  // A long line that a new process lists must not delay the outcomes of those that run.
  const bool is_listed_in_line = before == nullptr && application.summary.phase == steps::Phase::kInitializing;
  const bool awaits_launch = (application.status.empty() || is_listed_in_line) && !application.meta.deletion_time &&
                             !application.has_sentinel_label;
  Changed(key, awaits_launch ? kube::Lane::kBulk : kube::Lane::kUrgent);
}

void ApplicationController::OnPolicies(const std::string& ns) {
  for (const ResourcePtr& each : applications().List(ns)) {
    const bool has_ended = each->summary.phase == steps::Phase::kTerminated;
    if (!has_ended || context_.ended_awaiting_policies.contains(each->meta.key()))
      Changed(each->meta.key(), kube::Lane::kBulk);
  }
}

void ApplicationController::WakeOtherTries(const ResourceView& application) {
  for (const ResourcePtr& other : context_.applications.Find(application.index_keys.front())) {
    if (other->meta.name != application.meta.name && other->summary.phase != steps::Phase::kTerminated)
      Changed(other->meta.key(), kube::Lane::kUrgent);
  }
}

void ApplicationController::OnPod(const PodView* before, const PodView* after) {
  context_.meter.OnPod(before, after);
  // The list announces the pod again once it is complete. Until then its application would be polled as a deleted one.
  if (before == nullptr && !loop_.Listed(after->meta.ns).ok()) return;
  if (after != nullptr && after->may_be_adopted) {
    if (const ResourcePtr owner = context_.applications.GetByLabel(LabelKeyOf(*after)))
      Changed(owner->meta.key(), kube::Lane::kUrgent);
  }
  for (const PodView* pod : {before, after}) {
    if (pod == nullptr || !pod->driver) continue;
    const std::string& key = pod->driver->application_key;
    const bool may_be_kept = before == nullptr && pod->driver->observed.pod.terminal();
    const ResourcePtr owner = may_be_kept ? context_.applications.Get(key) : nullptr;
    Changed(key, owner && owner->IsAtRest() ? kube::Lane::kBackground : kube::Lane::kUrgent);
  }
  const ExecutorView* was = before != nullptr ? before->executor.get() : nullptr;
  const ExecutorView* is = after != nullptr ? after->executor.get() : nullptr;
  if (NeedsReconcile(was, is)) OnExecutor(is != nullptr ? *after : *before, /*is_removed=*/is == nullptr);
}

void ApplicationController::OnExecutor(const PodView& pod, bool is_removed) {
  std::set<std::string> keys;
  if (context_.applications.Get(pod.executor->application_key)) keys.insert(pod.executor->application_key);
  for (const PodPtr& driver : DriversOfRun(context_.pods, pod.run)) keys.insert(driver->driver->application_key);
  // An application that has no driver any more may be waiting for its executors to go.
  if (const ResourcePtr owner = keys.empty() ? context_.applications.GetByLabel(LabelKeyOf(pod)) : nullptr;
      owner && (owner->summary.phase == steps::Phase::kStopping || context_.workloads.Of(*owner)))
    keys.insert(owner->meta.key());
  if (HasApplicationLabel(pod)) {
    const ResourcePtr labelled = context_.applications.GetByLabel(LabelKeyOf(pod));
    context_.InvalidateQueueEntry(labelled ? labelled->meta.key() : LabelKeyOf(pod));
    if (!labelled && pod.executor->gate) keys.insert(LabelKeyOf(pod));
  }
  for (const std::string& key : keys) {
    if (const auto memory = context_.memories.find(key); is_removed && memory != context_.memories.end())
      NoteRemovedExecutor(context_.pods, pod, context_.options.settings.listed_executors, memory->second);
    loop_.Add(key, kube::Lane::kUrgent);
  }
}

void ApplicationController::OnBudget(const BudgetView* before, const BudgetView* after) {
  for (const BudgetView* budget : {before, after}) {
    if (budget != nullptr && context_.applications.Get(budget->application_key))
      loop_.Add(budget->application_key, kube::Lane::kUrgent);
  }
}

}  // namespace spark_operator::controllers
