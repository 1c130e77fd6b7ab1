#include <algorithm>

#include "absl/strings/str_cat.h"
#include "observers/driver_timeout.h"
#include "steps/application/restart.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

absl::Duration RetryDelay(int failures) {
  return std::min(absl::Milliseconds(250) * (1 << std::clamp(failures - 1, 0, 8)), absl::Seconds(10));
}

// Status knows of failures that came before this process did. Time spent suspended or queued does not count.
absl::Time FirstTry(const Snapshot& in) {
  const absl::Time remembered = in.launch_failure->first_at;
  const Entry& current = in.status.current();
  if (!in.status.waiting)
    return current.state == State::kSubmitted && !in.was_queued ? std::min(remembered, current.at) : remembered;
  if (IsHeldBack(in.status)) return remembered;
  return std::min(remembered, std::max(in.status.waiting->since, current.at));
}

StepResult AfterFailedLaunch(const Snapshot& in) {
  const LaunchFailure& failure = *in.launch_failure;
  if (failure.permanent) return MoveTo{State::kSchedulingFailure, failure.cause};
  const absl::Time deadline = observers::Deadline(FirstTry(in), in.app.timeouts.driver_start);
  if (failure.at >= deadline) {
    return MoveTo{
        State::kSchedulingFailure,
        {failure.cause.reason, absl::StrCat("Gave up after ", absl::FormatDuration(in.app.timeouts.driver_start), ". ",
                                            failure.cause.message)}};
  }
  const absl::Time retry_at = std::min(failure.at + RetryDelay(failure.count), deadline);
  if (in.now < retry_at) return Wait{retry_at, failure.cause};
  return Action{Action::Kind::kLaunch};
}

}  // namespace

StepResult InitStep(const Snapshot& in) {
  if (in.driver) {
    return MoveTo{State::kDriverRequested,
                  {"", WithWarnings("Created the driver pod " + in.driver->pod.name + ".", in.launch_warnings)}};
  }
  if (in.driver_may_exist) return Action{Action::Kind::kReadDriver};
  // A finalizer cannot be added once deletion has begun, so it comes before any child.
  if (!in.app.has_finalizer) return Action{Action::Kind::kAddFinalizer};
  if (const absl::Time due = LaunchDue(in.app.restart, in.status); in.now < due) return Wait{due};
  return Proceed{};
}

StepResult LaunchStep(const Snapshot& in) {
  return in.launch_failure ? AfterFailedLaunch(in) : Action{Action::Kind::kLaunch};
}

}  // namespace spark_operator::steps
