#include "absl/strings/str_cat.h"
#include "steps/release.h"
#include "steps/restart.h"
#include "steps/steps.h"

namespace spark_operator::steps {
namespace {

bool Retains(const Snapshot& in) {
  using When = Retention::When;
  const When when = in.app.retention.when;
  if (when == When::kIfEnded) return in.driver && HasEnded(*in.driver);
  return when == When::kAlways || (when == When::kOnFailure && IsFailure(in.status.current().state));
}

StepResult Retain(const Snapshot& in) {
  if (in.app.has_pod_group && !in.pod_group_deleted) return Action{Action::Kind::kDeletePodGroup};
  if (in.driver && in.driver->has_finalizer) return Action{Action::Kind::kReleasePod, in.driver->pod.name};
  return MoveTo{State::kTerminatedWithoutReleaseResources, {"", "The driver and its objects are kept."}};
}

// A driver that was given up on must not run while the pause passes.
StepResult SitOutPause(const Snapshot& in, absl::Time until) {
  if (in.driver && !HasEnded(*in.driver)) {
    if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  }
  if (in.driver && in.driver->has_finalizer) return Action{Action::Kind::kReleasePod, in.driver->pod.name};
  return Wait{until, Cause{std::string(kBackingOff), "Waiting for the retry interval to pass."}};
}

Cause WhyAgain(const Application& app, State ending) {
  if (app.suspension_stops && app.suspended) return Suspension();
  if (ending == State::kSuspending) return {std::string(kResuming), "The application is resumed."};
  if (ending == State::kSuperseded) return {"SpecChanged", "Running the edited spec."};
  const std::string after = absl::StrCat("Restarting after ", NameOf(ending));
  if (app.restart.by_tally) return {"Restarting", after + "."};
  return {std::string(kBackingOff),
          absl::StrCat(after, ", with a pause of ", absl::FormatDuration(Backoff(app.restart, ending)), ".")};
}

}  // namespace

StepResult CleanupStep(const Snapshot& in) {
  const std::optional<Attempt> next = NextAttempt(in.app, in.status);
  if (!next && Retains(in)) return Retain(in);
  const absl::Time kept_until = KeptUntil(in.app.restart, in.status);
  if (next && in.now < kept_until && !in.app.suspended) return SitOutPause(in, kept_until);
  if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  if (!next) return MoveTo{State::kResourceReleased, {"", "The driver and its objects were deleted."}};
  return Restart{*next, WhyAgain(in.app, in.status.current().state)};
}

}  // namespace spark_operator::steps
