#include "absl/strings/str_cat.h"
#include "steps/release.h"
#include "steps/restart.h"
#include "steps/steps.h"

namespace spark_operator::steps {
namespace {

bool Retains(Retention::When when, State ending) {
  return when == Retention::When::kAlways || (when == Retention::When::kOnFailure && IsFailure(ending));
}

}  // namespace

StepResult CleanupStep(const Snapshot& in) {
  const Entry& ending = in.status.current();
  const std::optional<Attempt> next = NextAttempt(in.app, in.status);
  if (!next && Retains(in.app.retention.when, ending.state)) {
    if (in.driver && in.driver->has_finalizer) return Action{Action::Kind::kReleasePod, in.driver->pod.name};
    return MoveTo{State::kTerminatedWithoutReleaseResources, {"", "The driver and its objects are kept."}};
  }
  if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  if (!next) return MoveTo{State::kResourceReleased, {"", "The driver and its objects were deleted."}};
  return Restart{*next,
                 {"BackingOff", absl::StrCat("Restarting after ", NameOf(ending.state), ", with a pause of ",
                                             absl::FormatDuration(Backoff(in.app.restart, ending.state)), ".")}};
}

}  // namespace spark_operator::steps
