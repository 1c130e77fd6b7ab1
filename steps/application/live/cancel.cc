// Ending an application because its owner asked for that.

#include "absl/strings/str_cat.h"
#include "steps/application/ending/release.h"
#include "steps/application/ending/restart.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// Someone often cancels because of a trouble, so the record goes on naming that.
MoveTo Cancellation(const Status& status) {
  std::string message = "The application was cancelled.";
  if (IsFailure(status.current().state)) {
    absl::StrAppend(&message, " Its last attempt had failed: ", status.current().cause.message);
  } else if (status.current().state == State::kSucceeded) {
    absl::StrAppend(&message, " Its last attempt had succeeded.");
  } else if (status.waiting) {
    absl::StrAppend(&message, " Until then: ", status.waiting->cause.message);
  }
  return {State::kFailed, {Reason::kCancelled, message}};
}

}  // namespace

StepResult CancelStep(const Snapshot& in) {
  if (!in.app.cancelled) return Proceed{};
  // An outcome that is final stands.
  if (in.status.phase() == Phase::kStopping)
    return NextAttempt(in.app, in.status) ? StepResult(Cancellation(in.status)) : Proceed{};
  // A driver that exists, may exist or has ended is recorded first, by a later step.
  const bool awaits_launch = in.status.phase() == Phase::kInitializing;
  if (awaits_launch ? in.driver || in.driver_may_exist : !in.driver || HasEnded(*in.driver)) return Proceed{};
  // An earlier process may have launched a driver that the watch has yet to show.
  if (awaits_launch && !in.driver_is_absent) return request::FindDriver{};
  return GiveUp(in, Cancellation(in.status));
}

}  // namespace spark_operator::steps
