// What interrupts an attempt: a suspension, an edit of its spec, or an eviction by Kueue.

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

MoveTo SuspendedBySpec(State state) {
  return {state, {Reason::kSuspended, "The application is suspended, so its driver stops."}};
}

// spec.suspend wins over an eviction, so that the application is not queued again.
StepResult WhileSuspended(const Snapshot& in) {
  if (StepResult ending = WhileSuspending(in); !std::holds_alternative<Proceed>(ending)) return ending;
  if (in.app.suspended && in.status.current().cause.reason == Reason::kKueueEviction)
    return SuspendedBySpec(State::kSuspended);
  return Proceed{};
}

std::optional<MoveTo> StopOfLiveAttempt(const Snapshot& in) {
  const std::optional<Cause> eviction = kueue::Eviction(in.kueue);
  if (in.app.suspended && (eviction || in.settings.suspend_stops_attempt)) return SuspendedBySpec(State::kSuspended);
  return eviction.transform([](const Cause& cause) { return MoveTo{State::kSuspended, cause}; });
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

std::optional<Cause> DeferredSuspension(const Snapshot& in) {
  if (!in.app.suspended || in.app.is_stopped_by_suspension() || in.settings.suspend_stops_attempt) return std::nullopt;
  return Cause{Reason::kSuspensionDeferred,
               "The suspension holds back only the next attempt, since the operator's setting "
               "spark.kubernetes.operator.apache.suspendStopsAttempt is false."};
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
  if (state == State::kSuspended) return WhileSuspended(in);
  if (in.app.cancelled) return Proceed{};
  if (PhaseOf(state) < Phase::kStopping) {
    if (in.app.is_stopped_by_suspension()) return SuspendedBySpec(State::kSuspending);
    if (std::optional<MoveTo> stop = StopOfLiveAttempt(in)) return GiveUp(in, *std::move(stop));
  }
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
