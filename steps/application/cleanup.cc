#include "absl/strings/str_cat.h"
#include "steps/application/limits.h"
#include "steps/application/release.h"
#include "steps/application/restart.h"
#include "steps/application/retries.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

bool Retains(const Snapshot& in) {
  using When = Retention::When;
  const When when = in.app.retention.when;
  // A limit must stop the driver, and only one that runs can be stopped without deleting it.
  const bool is_cut_short = IsCutShort(in.status.current());
  if (is_cut_short &&
      (!in.driver || in.driver->pod.deletion || in.driver->pod.phase == observers::Pod::Phase::kPending))
    return false;
  if (when == When::kIfEnded) return is_cut_short || (in.driver && HasEnded(*in.driver));
  return when == When::kAlways || (when == When::kOnFailure && IsFailure(in.status.current().state));
}

StepResult Retain(const Snapshot& in) {
  if (IsCutShort(in.status.current()) && !in.driver->pod.stopped()) {
    if (!in.driver->told_to_stop) return Action{Action::Kind::kStopSidecars, in.driver->pod.name};
    return WaitForStop(in.driver->pod, absl::InfiniteFuture());
  }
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

std::string WhatDiffers(const Application& app, const Status& status) {
  const Retries next = NextRetries(app, status);
  std::string text;
  if (DrawsOnDisruptions(app, status))
    absl::StrAppend(&text, " This is retry ", next.disruptions, " of ", *app.retry.disruptions, " for disruptions.");
  if (next.raises.driver > status.retries.raises.driver) text += " The driver gets more memory, up to the cap.";
  if (next.raises.executors > status.retries.raises.executors) text += " The executors get more memory, up to the cap.";
  return text;
}

Cause WhyAgain(const Application& app, const Status& status) {
  const State ending = status.current().state;
  if (app.suspension_stops && app.suspended) return Suspension();
  if (ending == State::kSuspending) return {std::string(kResuming), "The application is resumed."};
  if (ending == State::kSuperseded) return {"SpecChanged", "Running the edited spec."};
  const std::string after = absl::StrCat("Restarting after ", NameOf(ending));
  if (app.restart.by_tally) return {"Restarting", after + "." + WhatDiffers(app, status)};
  return {std::string(kBackingOff),
          absl::StrCat(after, ", with a pause of ", absl::FormatDuration(Backoff(app.restart, ending)), ".",
                       WhatDiffers(app, status))};
}

}  // namespace

StepResult CleanupStep(const Snapshot& in) {
  const std::optional<Attempt> next = NextAttempt(in.app, in.status);
  if (!next && Retains(in)) return Retain(in);
  const absl::Time kept_until = std::min(KeptUntil(in.app.restart, in.status), DeadlineOf(in.app, in.status));
  if (next && in.now < kept_until && !in.app.suspended) return SitOutPause(in, kept_until);
  if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  if (!next) return MoveTo{State::kResourceReleased, {"", "The driver and its objects were deleted."}};
  return Restart{*next, WhyAgain(in.app, in.status)};
}

}  // namespace spark_operator::steps
