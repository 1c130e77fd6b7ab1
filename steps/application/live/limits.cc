#include "steps/application/live/limits.h"

#include "absl/strings/str_cat.h"
#include "steps/application/ending/release.h"
#include "steps/application/ending/restart.h"
#include "steps/application/live/executors.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {

absl::Time DeadlineOf(const Application& app, const Status& status) {
  return status.first_launch ? *status.first_launch + app.limits.deadline : absl::InfiniteFuture();
}

void TrackFirstLaunch(const Application& app, Status& status) {
  if (status.history.empty()) return;
  const bool awaits_person =
      IsSuspended(status) || (status.waiting && status.waiting->cause.reason == Reason::kRestored);
  if (awaits_person || IsInterruption(status.current().state)) return status.first_launch.reset();
  const Entry* launch = status.first_launch ? nullptr : CurrentLaunch(status);
  // A launch whose time is not stored lies in the infinite future.
  if (launch == nullptr || launch->at == absl::InfiniteFuture()) return;
  const bool has_deadline = status.phase() < Phase::kStopping && app.limits.deadline != absl::InfiniteDuration();
  if (has_deadline || (status.phase() == Phase::kStopping && NextAttempt(app, status)))
    status.first_launch = launch->at;
}

bool WasCutShort(const Entry& ending) {
  const Reason& reason = ending.cause.reason;
  return reason == Reason::kRunDeadlineExceeded || reason == Reason::kTooManyExecutorFailures ||
         reason == Reason::kCancelled;
}

StepResult LimitStep(const Snapshot& in) {
  // A driver that exists, may exist or has ended is recorded first, by a later step.
  const bool awaits_launch = PhaseOf(in.status.current().state) == Phase::kInitializing;
  if (awaits_launch ? in.driver || in.driver_may_exist : !in.driver || HasEnded(*in.driver)) return Proceed{};
  if (in.now >= DeadlineOf(in.app, in.status)) {
    std::string message = absl::StrCat("The application did not finish within ",
                                       absl::FormatDuration(in.app.limits.deadline), " of its first launch.");
    if (in.status.waiting && in.status.waiting->cause.reason == Reason::kExecutorsRefused)
      absl::StrAppend(&message, " ", in.status.waiting->cause.message);
    return GiveUp(in, {State::kFailed, {Reason::kRunDeadlineExceeded, message}});
  }
  if (!in.app.limits.executor_failures) return Proceed{};
  const ExecutorFailures failures = WithFailures(in.status.executor_failures, in.failed_executors);
  if (failures.count <= *in.app.limits.executor_failures) return Proceed{};
  const std::string message = absl::StrCat("Failed executors: ", failures.count, ", where ",
                                           *in.app.limits.executor_failures, " may fail. ", failures.last.message);
  return GiveUp(in, {State::kFailed, {Reason::kTooManyExecutorFailures, message}});
}

}  // namespace spark_operator::steps
