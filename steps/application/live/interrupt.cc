// What the owner can do to an attempt: suspend it, or edit its spec.

#include "steps/application/live/interrupt.h"

#include "steps/application/live/observe.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// A driver that finished before we came to delete it has an outcome, and must not run again.
StepResult WhileSuspending(const Snapshot& in) {
  if (!in.driver || in.driver->pod.deletion) return Proceed{};
  const auto ending = observers::DriverEnding(in.driver->pod);
  if (!ending || ending->kind == observers::Ending::Kind::kDisrupted) return Proceed{};
  return RecordEnding(in, *ending);
}

// Empty for an adopted attempt whose spec has yet to be noted.
const std::string& LaunchedDigest(const Snapshot& in) {
  return in.status.spec_digest.empty() ? in.app.adopted_digest : in.status.spec_digest;
}

}  // namespace

std::optional<Cause> HeldEdit(const Snapshot& in) {
  const bool is_edited = !LaunchedDigest(in).empty() && LaunchedDigest(in) != in.app.spec_digest;
  if (in.app.on_edit != OnEdit::kRerun || !is_edited || !in.app.problem) return std::nullopt;
  const Phase phase = in.status.phase();
  const bool was_held = in.status.waiting && in.status.waiting->cause.reason == Reason::kInvalidSpec;
  if (phase == Phase::kInitializing || (phase != Phase::kRunning && !was_held)) return std::nullopt;
  return Cause{Reason::kInvalidSpec, "The edit is not applied, since it is invalid: " + in.app.problem->cause.message};
}

StepResult SuspendStep(const Snapshot& in) {
  if (in.driver || in.driver_may_exist) return Proceed{};
  if (in.app.suspended) return Wait{.cause = Suspension()};
  if (in.app.on_suspend == OnSuspend::kStopAttempt && IsSuspended(in.status))
    return MoveTo{State::kScheduledToRestart, {Reason::kResuming, "The application is resumed."}};
  return Proceed{};
}

StepResult InterruptStep(const Snapshot& in) {
  const State state = in.status.current().state;
  if (state == State::kSuspending) return WhileSuspending(in);
  if (in.app.cancelled) return Proceed{};
  if (in.app.is_stopped_by_suspension() && PhaseOf(state) < Phase::kStopping)
    return MoveTo{State::kSuspending, {Reason::kSuspended, "The application is suspended, so its driver stops."}};
  if (in.app.on_edit != OnEdit::kRerun || state == State::kSuperseded) return Proceed{};
  const std::string& launched = LaunchedDigest(in);
  if (launched.empty()) return request::NoteAdoptedSpec{in.app.spec_digest};
  if (launched == in.app.spec_digest) return Proceed{};
  // The edited spec is judged with the defaults that it would be launched with.
  if (PhaseOf(state) < Phase::kStopping && !in.unread_defaults.empty())
    return request::ReadSparkDefaults{in.unread_defaults};
  if (HeldEdit(in)) return Proceed{};
  return MoveTo{State::kSuperseded, {Reason::kSpecChanged, "The spec was edited, so the application runs again."}};
}

}  // namespace spark_operator::steps
