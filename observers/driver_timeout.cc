#include "observers/driver_timeout.h"

#include "absl/strings/str_cat.h"
#include "observers/driver_start.h"

namespace spark_operator::observers {

std::optional<Cause> TimedOut(const Pod& pod, Stage stage, absl::Time since, absl::Duration limit, absl::Time now,
                              std::optional<Cause> why) {
  if (now < Deadline(since, limit)) return std::nullopt;
  const std::string missed = absl::StrCat(stage == Stage::kDriverStart   ? "The driver did not start"
                                          : stage == Stage::kDriverReady ? "The driver did not become ready"
                                                                         : "Too few executors became ready",
                                          " within ", absl::FormatDuration(limit), ".");
  if (stage == Stage::kExecutorsStart)
    return Cause{Reason::kTimedOut, why ? absl::StrCat(missed, " ", why->message) : missed};
  if (!why) why = DriverObstacle(pod);
  // A volume that cannot be mounted shows in the pod as nothing more than this.
  if (!why && pod.spark() != nullptr && pod.spark()->waiting && !pod.spark()->waiting->reason.empty()) {
    const Reason& reason = pod.spark()->waiting->reason;
    why = Cause{reason, absl::StrCat("It is still in ", reason, "; the events of pod ", pod.name, " say why.")};
  }
  return why ? Cause{why->reason, absl::StrCat(missed, " ", why->message)} : Cause{Reason::kTimedOut, missed};
}

}  // namespace spark_operator::observers
