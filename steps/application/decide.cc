#include <array>
#include <span>

#include "steps/application/budget.h"
#include "steps/application/executors.h"
#include "steps/application/limits.h"
#include "steps/application/retries.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

using Step = StepResult (*)(const Snapshot&);

std::span<const Step> StepsFor(State state, bool deleting) {
  static constexpr std::array kDeleting = {DropBudgetStep, StrayStep, DeletionStep};
  static constexpr std::array kInitializing = {DropBudgetStep, StrayStep, SuspendStep, ValidateStep,
                                               LimitStep,      InitStep,  QueueStep,   LaunchStep};
  static constexpr std::array kLive = {LimitStep,   ObserveStep, StrayStep,  InterruptStep,
                                       RunningStep, AdoptStep,   BudgetStep, TimeoutStep};
  static constexpr std::array kStopping = {DropBudgetStep, StrayStep, InterruptStep, CleanupStep};
  static constexpr std::array kTerminated = {DropBudgetStep, StrayStep, InterruptStep, TerminatedStep};
  if (deleting) return kDeleting;
  switch (PhaseOf(state)) {
    case Phase::kInitializing:
      return kInitializing;
    case Phase::kStarting:
    case Phase::kRunning:
      return kLive;
    case Phase::kStopping:
      return kStopping;
    case Phase::kTerminated:
      break;
  }
  return kTerminated;
}

bool HasLiveDriver(State state) { return PhaseOf(state) == Phase::kStarting || PhaseOf(state) == Phase::kRunning; }

StepResult FirstResult(const Snapshot& in) {
  for (const Step step : StepsFor(in.status.current().state, in.app.deleting)) {
    if (StepResult result = step(in); !std::holds_alternative<Proceed>(result)) return result;
  }
  return Wait{};
}

// An edited spec is a new run.
void ForgetRun(Status& status) {
  status.tally = {};
  status.retries = {};
  status.first_launch.reset();
}

// Until its driver exists, an attempt stands for whatever the spec says.
void FollowSpec(Status& status, const std::string& spec) {
  if (!status.spec.empty() && status.spec != spec) ForgetRun(status);
  status.spec = spec;
}

void NoteEnding(Snapshot& in, const MoveTo& move) {
  in.status.retries.was_disrupted = move.state == State::kDriverEvicted;
  in.status.retries.exit_code = move.exit_code;
  const std::string why_final = WhyFinal(in.app, in.status);
  const auto& [reason, message] = move.cause;
  if (!why_final.empty()) Reword(in.status, {reason, message + (message.ends_with('.') ? " " : ". ") + why_final});
}

void Move(Snapshot& in, const MoveTo& move) {
  const bool attach = move.attach_driver_status && in.driver;
  Append(in.status, move.state, in.now, move.cause, attach ? in.driver->status : "");
  if (in.app.retry.any() && PhaseOf(move.state) == Phase::kStopping) NoteEnding(in, move);
  const bool launched = move.state == State::kDriverRequested;
  if (!in.app.restart.by_tally || (!launched && move.state != State::kSchedulingFailure)) return;
  Tally& tally = in.status.tally;
  tally = {tally.submissions + 1, tally.executions + (launched ? 1 : 0), in.now};
}

void BeginAgain(Snapshot& in, const Restart& restart) {
  in.status.retries = NextRetries(in.app, in.status);
  if (in.status.current().state == State::kSuperseded) ForgetRun(in.status);
  BeginAttempt(in.status, restart.next, in.now, restart.cause, in.settings.trim_history);
  FollowSpec(in.status, in.app.spec);
  if (restart.cause.reason == kSuspended) SetWaiting(in.status, restart.cause, in.now);
}

// With the timers that run whatever is being waited for.
Wait WithTimers(const Snapshot& in, Wait wait) {
  if (in.app.deleting) return wait;
  const State state = in.status.current().state;
  const absl::Time deadline = DeadlineOf(in.app, in.status);
  if (PhaseOf(state) < Phase::kStopping && deadline > in.now) wait.until = std::min(wait.until, deadline);
  return HasLiveDriver(state) ? WithBudgetRetry(in, wait) : wait;
}

Decision RunSteps(Snapshot& in) {
  Status& status = in.status;
  const bool unwritten = status.history.empty();
  if (unwritten) Append(status, State::kSubmitted, in.now, {"", "The application was accepted."});
  if (PhaseOf(status.current().state) == Phase::kInitializing)
    FollowSpec(status, in.driver ? in.driver->spec : in.app.spec);
  for (;;) {
    KeepTime(in.app, status);
    const StepResult result = FirstResult(in);
    if (const auto* move = std::get_if<MoveTo>(&result)) {
      Move(in, *move);
      // A driver's progress goes out in one write. An outcome is stored before anything is done about it.
      if (HasLiveDriver(move->state)) continue;
      return {.status = std::move(status)};
    }
    if (const auto* restart = std::get_if<Restart>(&result)) {
      BeginAgain(in, *restart);
      return {.status = std::move(status)};
    }
    if (const auto* announcement = std::get_if<Announce>(&result)) {
      SetWaiting(status, announcement->cause, in.now);
      return {.status = std::move(status)};
    }
    if (const auto* wait = std::get_if<Wait>(&result)) {
      const Wait whole = WithTimers(in, *wait);
      SetWaiting(status, whole.cause, in.now, whole.position);
      return {.status = std::move(status), .wake_at = whole.until};
    }
    // Submitted alone is not worth a write.
    if (unwritten && status.history.size() == 1) status.history.clear();
    return {.status = std::move(status), .action = std::get<Action>(result)};
  }
}

}  // namespace

Decision Decide(Snapshot snapshot) {
  // Executors that outlive their driver fail for that reason alone.
  const bool was_live = snapshot.status.phase() < Phase::kStopping;
  Decision decision = RunSteps(snapshot);
  Status& status = decision.status;
  KeepTime(snapshot.app, status);
  // Not beside an action, which a stream of executors could otherwise put off for good.
  if (decision.action) return decision;
  if (snapshot.app.lists_executors) TrackExecutors(status, snapshot.executors, snapshot.settings.listed_executors);
  if (was_live) status.executor_failures = WithFailures(status.executor_failures, snapshot.failed_executors);
  return decision;
}

}  // namespace spark_operator::steps
