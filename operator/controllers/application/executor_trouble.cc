#include "operator/controllers/application/executor_trouble.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "observers/driver_start.h"
#include "operator/base/names.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {
namespace {

constexpr size_t kMaxRemoved = 1000;

// Executors are many, and most changes are of those that run.
bool MayHaveFailed(const Json& status) {
  return Text(At(status, "phase")) == "Failed" ||
         std::ranges::any_of(Items(At(status, "containerStatuses")),
                             [](const Json& container) { return !At(container, "state", "terminated").is_null(); });
}

// Spark's, or else a number that stands for the pod.
int64_t IdOf(const kube::ObjectMeta& meta, const Json& object) {
  int32_t id = 0;
  if (absl::SimpleAtoi(Text(At(object, "metadata", "labels", "spark-exec-id")), &id) && id >= 0) return id;
  return absl::SimpleHexAtoi(HexSha256(meta.uid).substr(0, 7), &id) ? id : 0;
}

bool IsOf(const PodView& executor, const PodView& driver) {
  return executor.owning_pod_uid.empty() || executor.owning_pod_uid == driver.meta.uid;
}

}  // namespace

std::string TroubledExecutorsOfRun(std::string_view run) { return absl::StrCat("f:", run); }

std::shared_ptr<const steps::FailedExecutor> ReadFailure(const kube::ObjectMeta& meta, const Json& object,
                                                         const PodView* previous) {
  if (previous != nullptr && previous->meta.uid == meta.uid && previous->failure) return previous->failure;
  if (!MayHaveFailed(At(object, "status"))) return nullptr;
  const observers::Pod pod = ReadPod(meta, object, nullptr);
  const std::optional<steps::Cause> cause = observers::ExecutorFailure(pod);
  if (!cause) return nullptr;
  const std::optional<absl::Time> at =
      pod.spark() != nullptr && pod.spark()->exit ? pod.spark()->exit->at : std::nullopt;
  return std::make_shared<steps::FailedExecutor>(IdOf(meta, object), steps::Shortened(*cause),
                                                 at.value_or(absl::UnixEpoch()));
}

std::unique_ptr<const steps::StuckExecutor> ReadObstacle(const kube::ObjectMeta& meta, const Json& object) {
  if (meta.deletion_time || Text(At(object, "status", "phase")) != "Pending") return nullptr;
  const std::optional<steps::Cause> cause = observers::Obstacle(ReadPod(meta, object, nullptr), "An executor");
  if (!cause) return nullptr;
  return std::make_unique<steps::StuckExecutor>(
      steps::Shortened(*cause), Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::UnixEpoch()));
}

void ObserveExecutors(const kube::Cache& pods, const PodView& driver, const AttemptMemory& memory,
                      steps::Snapshot& snapshot) {
  for (const kube::ObjectPtr& pod : pods.Find(ReadyExecutorsOfRun(driver.run))) {
    if (IsOf(static_cast<const PodView&>(*pod), driver)) ++snapshot.ready_executors;
  }
  for (const kube::ObjectPtr& pod : pods.Find(TroubledExecutorsOfRun(driver.run))) {
    const auto& executor = static_cast<const PodView&>(*pod);
    if (!IsOf(executor, driver)) continue;
    if (executor.failure && !memory.removed_failures.contains(executor.failure->id))
      snapshot.failed_executors.push_back(*executor.failure);
    if (executor.stuck && (!snapshot.stuck_executor || executor.stuck->created < snapshot.stuck_executor->created))
      snapshot.stuck_executor = *executor.stuck;
  }
  for (const auto& [id, failure] : memory.removed_failures) snapshot.failed_executors.push_back(failure);
}

void NoteFailedRemoval(const PodView& executor, const PodView& driver, AttemptMemory& memory) {
  if (IsOf(executor, driver) && memory.driver_name == driver.meta.name && memory.removed_failures.size() < kMaxRemoved)
    memory.removed_failures[executor.failure->id] = *executor.failure;
}

void ForgetCountedFailures(const std::vector<steps::FailedExecutor>& counted, AttemptMemory& memory) {
  for (const steps::FailedExecutor& each : counted) memory.removed_failures.erase(each.id);
}

}  // namespace spark_operator::controllers
