#include "steps/application/limits.h"

#include "absl/strings/str_cat.h"
#include "steps/application/executors.h"
#include "steps/application/release.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {

absl::Time DeadlineOf(const Application& app, const Status& status) {
  return status.first_launch ? *status.first_launch + app.limits.deadline : absl::InfiniteFuture();
}

void KeepTime(const Application& app, Status& status) {
  if (status.history.empty()) return;
  if (IsSuspended(status) || IsInterruption(status.current().state)) {
    status.first_launch.reset();
  } else if (!status.first_launch && app.limits.deadline != absl::InfiniteDuration() &&
             PhaseOf(status.current().state) < Phase::kStopping) {
    if (const Entry* launch = CurrentLaunch(status)) status.first_launch = launch->at;
  }
}

bool IsCutShort(const Entry& ending) {
  return ending.cause.reason == kRunDeadlineExceeded || ending.cause.reason == kTooManyExecutorFailures;
}

StepResult LimitStep(const Snapshot& in) {
  // What a driver did, or may have done, is recorded first.
  const bool awaits_launch = PhaseOf(in.status.current().state) == Phase::kInitializing;
  if (awaits_launch ? in.driver || in.driver_may_exist : !in.driver || HasEnded(*in.driver)) return Proceed{};
  if (in.now >= DeadlineOf(in.app, in.status)) {
    return MoveTo{State::kFailed,
                  {std::string(kRunDeadlineExceeded),
                   absl::StrCat("The application did not finish within ", absl::FormatDuration(in.app.limits.deadline),
                                " of its first launch.")}};
  }
  if (!in.app.limits.executor_failures) return Proceed{};
  const ExecutorFailures failures = WithFailures(in.status.executor_failures, in.failed_executors);
  if (failures.count <= *in.app.limits.executor_failures) return Proceed{};
  return MoveTo{State::kFailed,
                {std::string(kTooManyExecutorFailures),
                 absl::StrCat("Failed executors: ", failures.count, ", where ", *in.app.limits.executor_failures,
                              " may fail. ", failures.last.message)}};
}

}  // namespace spark_operator::steps
