#include "steps/application/launch/task_try.h"

#include "absl/strings/str_cat.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

StepResult BesideOtherTries(const OtherTries& others) {
  if (!others.later.empty()) {
    return MoveTo{State::kFailed,
                  {Reason::kReplacedByLaterTry,
                   absl::StrCat("A later try of the same task, ", others.later, ", replaces this application.")}};
  }
  if (!others.succeeded_meanwhile.empty()) {
    return MoveTo{
        State::kFailed,
        {Reason::kEarlierTrySucceeded, absl::StrCat("An earlier try of the same task, ", others.succeeded_meanwhile,
                                                    ", has succeeded meanwhile, so the job does not run again.")}};
  }
  if (others.unfinished_earlier.empty()) return Proceed{};
  return Wait{.cause = Cause{Reason::kAwaitingEarlierTry, absl::StrCat("Waiting for an earlier try of the same task, ",
                                                                       others.unfinished_earlier, ", to end.")}};
}

}  // namespace

absl::Time TaskGivesUpAt(const Application& app, const Status& status) {
  const bool is_starting = status.phase() <= Phase::kStarting;
  return app.task_try && is_starting && status.attempt.id == 0 ? app.created + app.task_try->patience
                                                               : absl::InfiniteFuture();
}

bool EndedForItsTask(const Entry& ending) {
  const Reason& reason = ending.cause.reason;
  return reason == Reason::kReplacedByLaterTry || reason == Reason::kEarlierTrySucceeded ||
         reason == Reason::kTaskGaveUp;
}

StepResult TaskTryStep(const Snapshot& in) {
  if (!in.app.task_try) return Proceed{};
  const bool awaits_launch = in.status.phase() == Phase::kInitializing;
  // A driver that exists or may exist is recorded first, by a later step.
  if (awaits_launch && (in.driver || in.driver_may_exist)) return Proceed{};
  const bool has_given_up = in.now >= TaskGivesUpAt(in.app, in.status);
  StepResult beside_others = awaits_launch ? BesideOtherTries(in.app.other_tries) : Proceed{};
  const bool ends = has_given_up || std::holds_alternative<MoveTo>(beside_others);
  // An earlier process may have launched a driver that the watch cannot see.
  if (awaits_launch && ends && !in.driver_is_absent) return request::FindDriver{};
  if (has_given_up) {
    std::string message = absl::StrCat("Its task has stopped waiting: no driver started within ",
                                       absl::FormatDuration(in.app.task_try->patience), ".");
    if (in.status.waiting) absl::StrAppend(&message, " ", in.status.waiting->cause.message);
    return GiveUp(in, {State::kFailed, {Reason::kTaskGaveUp, message}});
  }
  return beside_others;
}

}  // namespace spark_operator::steps
