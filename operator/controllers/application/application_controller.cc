#include "operator/controllers/application/application_controller.h"

#include <tuple>

#include "absl/strings/str_cat.h"
#include "operator/controllers/application/executor_trouble.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/queue_entry.h"
#include "operator/controllers/framework/status_listeners.h"
#include "operator/kube/api_error.h"
#include "operator/release/finalizers.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {
namespace {

// Of an executor's many changes.
std::tuple<bool, bool, std::optional<steps::StuckExecutor>> WhatMatters(const PodView* pod) {
  if (pod == nullptr) return {};
  return {pod->ready, pod->failure != nullptr, pod->stuck ? std::optional(*pod->stuck) : std::nullopt};
}

}  // namespace

ApplicationController::ApplicationController(const Executor& executor, const apis::Dialect* dialect,
                                             kube::Client* client, const ControllerOptions& options)
    : context_(dialect, client, options), loop_(executor, client, Parts()) {
  context_.loop = &loop_;
  if (options.admission != nullptr) context_.member = options.admission->Join(Membership());
  context_.applications.cache().SetListener(std::bind_front(&ApplicationController::OnApplication, this));
  context_.pods.cache().SetListener([this](const kube::Object* before, const kube::Object* after) {
    OnPod(static_cast<const PodView*>(before), static_cast<const PodView*>(after));
  });
  context_.budgets.store().cache().SetListener(std::bind_front(&ApplicationController::OnBudget, this));
  recorder().AddListener(LogChanges(dialect->names().DistinctKind()));
  recorder().AddListener(MeasureAttempts(&context_.applications.cache()));
}

ControlLoop::Parts ApplicationController::Parts() {
  using enum kube::WatchSet::IfForbidden;
  // With the gate off, budgets are watched only to delete those that an earlier process made.
  const auto without_budgets = context_.options.settings.driver_budgets ? kGoOnAndRetry : kGoOnWithout;
  return {.sources = {{&context_.applications}, {&context_.pods}, {&context_.budgets.store(), without_budgets}},
          .kind = context_.dialect->names().DistinctKind(),
          .parallelism = context_.options.parallelism,
          .reconcile = std::bind_front(Reconcile, &context_),
          .forget =
              [this](const std::string& key) {
                context_.memories.erase(key);
                context_.departed.erase(key);
              },
          .leave = std::bind_front(&ApplicationController::Leave, this)};
}

Task<absl::Status> ApplicationController::Leave(std::string ns) {
  release::Scope scope = {ns, context_.options.selector.text(), context_.pods.In(ns).label_selector};
  const absl::StatusOr<int> count =
      co_await release::RemoveFinalizers(context_.client, context_.options.finalizers, std::move(scope));
  if (count.ok()) Log(LogLevel::kInfo, "left a namespace", {{"namespace", ns}, {"released", absl::StrCat(*count)}});
  if (kube::HttpCode(count.status()) != 403) co_return count.status();
  Log(LogLevel::kWarning, "left a namespace with no rights to free it; run spark-operator release there",
      {{"namespace", ns}, {"error", count.status().message()}});
  co_return absl::OkStatus();
}

Admission::Member ApplicationController::Membership() {
  return {.is_listed =
              [this](std::string_view ns) {
                // An API that is out of reach here launches nothing, and must not hold up the other.
                const absl::Status listed = loop_.Listed(ns);
                return listed.ok() || kube::HttpCode(listed) == 403 || kube::IsNotServed(listed);
              },
          .keys =
              [this](std::string_view ns) {
                std::vector<std::string> keys;
                for (const kube::ObjectPtr& each : applications().List(ns)) keys.push_back(each->meta.key());
                return keys;
              },
          .read = std::bind_front(ReadApplicant, std::cref(context_)),
          .wake = std::bind_front(&ControlLoop::Add, &loop_)};
}

void ApplicationController::TouchQueue(const std::string& key) const {
  if (context_.options.admission != nullptr) context_.options.admission->Touch(context_.member, key);
}

void ApplicationController::Changed(const std::string& key, kube::Lane lane) {
  TouchQueue(key);
  loop_.Add(key, lane);
}

void ApplicationController::OnApplication(const kube::Object* before, const kube::Object* after) {
  const auto& application = static_cast<const ResourceView&>(after != nullptr ? *after : *before);
  if (after == nullptr && !context_.options.selector.text().empty())
    context_.departed[before->meta.key()] = before->meta.uid;
  // The write is for one version, so the next is either the pass's own, or makes it fail and look again.
  if (const auto recording = context_.recording.find(application.meta.key());
      recording != context_.recording.end() && before != nullptr && after != nullptr &&
      recording->second == before->meta.version &&
      application.DiffersOnlyInStatus(static_cast<const ResourceView&>(*before))) {
    return TouchQueue(recording->first);
  }
  const bool awaits_launch =
      application.status.empty() && !application.meta.deletion_time && !application.has_sentinel_label;
  Changed(application.meta.key(), awaits_launch ? kube::Lane::kBulk : kube::Lane::kUrgent);
}

void ApplicationController::OnPod(const PodView* before, const PodView* after) {
  for (const PodView* pod : {before, after}) {
    if (pod != nullptr && pod->driver) Changed(pod->driver->application_key, kube::Lane::kUrgent);
  }
  const PodView& pod = after != nullptr ? *after : *before;
  if (pod.executor) OnExecutor(before, after);
  if (WhatMatters(before) == WhatMatters(after)) return;
  for (const kube::ObjectPtr& found : context_.pods.cache().Find(DriversOfRun(pod.run))) {
    const auto& driver = static_cast<const PodView&>(*found);
    const auto memory = context_.memories.find(driver.driver->application_key);
    if (after == nullptr && pod.failure && memory != context_.memories.end())
      NoteFailedRemoval(pod, driver, memory->second);
    loop_.Add(driver.driver->application_key, kube::Lane::kUrgent);
  }
}

void ApplicationController::OnExecutor(const PodView* before, const PodView* after) {
  const PodView& pod = after != nullptr ? *after : *before;
  const ExecutorView& executor = *pod.executor;
  const bool is_same = after != nullptr && before != nullptr && before->executor &&
                       before->executor->observed == executor.observed && executor.wanted_memory_limit.empty();
  if (is_same || !context_.applications.cache().Get(executor.application_key)) return;
  const auto memory = context_.memories.find(executor.application_key);
  if (after == nullptr && memory != context_.memories.end())
    NoteRemoval(context_.pods.cache(), pod, context_.options.settings.listed_executors, memory->second);
  loop_.Add(executor.application_key, kube::Lane::kUrgent);
}

void ApplicationController::OnBudget(const kube::Object* before, const kube::Object* after) {
  for (const kube::Object* object : {before, after}) {
    const auto* budget = static_cast<const BudgetView*>(object);
    if (budget != nullptr && context_.applications.cache().Get(budget->application_key))
      loop_.Add(budget->application_key, kube::Lane::kUrgent);
  }
}

}  // namespace spark_operator::controllers
