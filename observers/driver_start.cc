#include "observers/driver_start.h"

#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "observers/lost_node.h"

namespace spark_operator::observers {

bool DriverHasStarted(const Pod& pod) { return pod.spark() != nullptr && pod.spark()->ready; }

bool IsBeingSetUp(const Pod& pod) {
  return pod.phase == Pod::Phase::kPending && !pod.has_sandbox && !pod.containers.empty() &&
         std::ranges::all_of(pod.containers, [](const Container& c) { return c.waiting.has_value(); }) &&
         !DriverObstacle(pod);
}

std::optional<Cause> DriverObstacle(const Pod& pod) {
  // For a driver, the steps ask the Node before they call it lost.
  return pod.marked_not_ready ? std::nullopt : Obstacle(pod, "The driver");
}

std::optional<Cause> Obstacle(const Pod& pod, std::string_view who) {
  if (pod.marked_not_ready) return LostNodeCause(who, pod);
  if (pod.unscheduled) {
    if (std::optional<Cause> missing = MissingObject(who, *pod.unscheduled)) return missing;
    return Cause{pod.unscheduled->reason,
                 absl::StrCat(who, " is not scheduled (", pod.unscheduled->reason, "): ", pod.unscheduled->message)};
  }
  for (const Container& container : pod.containers) {
    if (!container.waiting) continue;
    const auto& [reason, message] = *container.waiting;
    if (reason.empty() || reason == Reason::kContainerCreating || reason == Reason::kPodInitializing) continue;
    if (std::optional<Cause> missing = MissingObject(who, *container.waiting)) return missing;
    return Cause{reason, absl::StrCat(who, "'s container ", container.name, " cannot start (", reason, "): ", message)};
  }
  return std::nullopt;
}

}  // namespace spark_operator::observers
