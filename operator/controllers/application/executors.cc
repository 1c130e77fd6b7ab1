#include "operator/controllers/application/executors.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/base/quantity.h"

namespace spark_operator::controllers {
namespace {

using ExecutorState = steps::Executor::State;

std::string WhyFailed(const Json& status) {
  for (const Json& container : Items(At(status, "containerStatuses"))) {
    const Json& ended = At(container, "state", "terminated");
    if (const int64_t code = Integer(At(ended, "exitCode")).value_or(0); code != 0)
      return absl::StrCat("exit code ", code, " (", Text(At(ended, "reason")), ").");
  }
  return Text(At(status, "reason")).empty() ? "its pod gives no reason." : Text(At(status, "reason")) + ".";
}

steps::Executor Observe(const kube::ObjectMeta& meta, const Json& status) {
  const std::string& phase = Text(At(status, "phase"));
  if (phase == "Succeeded") return {ExecutorState::kCompleted};
  // Spark deletes the executors that it is done with, and they then die of the signal.
  if (phase == "Failed")
    return meta.deletion_time ? steps::Executor{ExecutorState::kUnknown}
                              : steps::Executor{ExecutorState::kFailed, WhyFailed(status)};
  return {phase == "Running"   ? ExecutorState::kRunning
          : phase == "Unknown" ? ExecutorState::kUnknown
                               : ExecutorState::kPending};
}

bool BelongsTo(const PodView& executor, const PodView& driver) {
  return executor.owning_pod_uid.empty() ? executor.run == driver.run : executor.owning_pod_uid == driver.meta.uid;
}

}  // namespace

std::string ExecutorsOfApplication(std::string_view application_key) { return absl::StrCat("x:", application_key); }

bool IsSparksExecutor(const Json& container) {
  return std::ranges::any_of(Items(At(container, "env")),
                             [](const Json& variable) { return Text(At(variable, "name")) == "SPARK_EXECUTOR_ID"; });
}

std::vector<PodPtr> ExecutorsOf(const kube::Cache& pods, std::string_view application_key) {
  std::vector<PodPtr> executors;
  for (const kube::ObjectPtr& pod : pods.Find(ExecutorsOfApplication(application_key))) {
    executors.push_back(std::static_pointer_cast<const PodView>(pod));
  }
  return executors;
}

std::unique_ptr<ExecutorView> ReadExecutor(const apis::ApiNames& names, const kube::ObjectMeta& meta,
                                           const Json& object, const PodView* previous) {
  const Json& metadata = At(object, "metadata");
  const Json& owner = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  auto view = std::make_unique<ExecutorView>();
  view->application_key =
      kube::Key(meta.ns, Text(owner.is_null() ? At(metadata, "labels", names.application_label) : At(owner, "name")));
  view->application_uid = Text(At(owner, "uid"));
  const bool had_ended = previous != nullptr && previous->meta.uid == meta.uid && previous->executor &&
                         previous->executor->observed.ended();
  view->observed = had_ended ? previous->executor->observed : Observe(meta, At(object, "status"));

  const std::string& limit = Text(At(metadata, "annotations", apis::kMemoryLimitAnnotation));
  if (limit.empty() || !view->observed.live() || meta.deletion_time) return view;
  for (const Json& container : Items(At(object, "spec", "containers"))) {
    if (IsSparksExecutor(container) &&
        ParseQuantity(Text(At(container, "resources", "limits", "memory"))) < ParseQuantity(limit))
      view->wanted_memory_limit = limit;
  }
  return view;
}

steps::Executors SeenExecutors(const kube::Cache& pods, std::string_view application_key, const PodPtr& driver,
                               const AttemptMemory& memory) {
  steps::Executors seen = memory.removed_executors;
  for (const PodPtr& pod : driver ? ExecutorsOf(pods, application_key) : std::vector<PodPtr>()) {
    if (BelongsTo(*pod, *driver)) seen[pod->meta.name] = pod->executor->observed;
  }
  return seen;
}

void NoteRemoval(const kube::Cache& pods, const PodView& executor, size_t limit, AttemptMemory& memory) {
  const auto driver =
      std::static_pointer_cast<const PodView>(pods.Get(kube::Key(executor.meta.ns, memory.driver_name)));
  memory.beyond_resize.erase(executor.meta.uid);
  if (driver && BelongsTo(executor, *driver) && executor.executor->observed.ended() &&
      memory.removed_executors.size() < limit)
    memory.removed_executors[executor.meta.name] = executor.executor->observed;
}

void ForgetRecordedExecutors(const steps::Executors& recorded, AttemptMemory& memory) {
  for (const auto& [name, executor] : recorded) {
    if (executor.ended()) memory.removed_executors.erase(name);
  }
}

}  // namespace spark_operator::controllers
