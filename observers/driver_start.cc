#include "observers/driver_start.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::observers {

bool DriverHasStarted(const Pod& pod) { return pod.spark() != nullptr && pod.spark()->ready; }

std::optional<Cause> DriverObstacle(const Pod& pod) { return Obstacle(pod, "The driver"); }

std::optional<Cause> Obstacle(const Pod& pod, std::string_view who) {
  if (pod.unscheduled) {
    return Cause{pod.unscheduled->reason,
                 absl::StrCat(who, " is not scheduled (", pod.unscheduled->reason, "): ", pod.unscheduled->message)};
  }
  for (const Container& container : pod.containers) {
    if (!container.waiting) continue;
    const auto& [reason, message] = *container.waiting;
    if (reason.empty() || reason == "ContainerCreating" || reason == "PodInitializing") continue;
    return Cause{reason, absl::StrCat("Container ", container.name, " cannot start (", reason, "): ", message)};
  }
  return std::nullopt;
}

}  // namespace spark_operator::observers
