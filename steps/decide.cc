#include <array>

#include "steps/budget.h"
#include "steps/steps.h"

namespace spark_operator::steps {
namespace {

bool HasLiveDriver(State state) { return PhaseOf(state) == Phase::kStarting || PhaseOf(state) == Phase::kRunning; }

StepResult FirstResult(const Snapshot& in) {
  for (const Step step : StepsFor(in.status.current().state, in.app.deleting)) {
    if (StepResult result = step(in); !std::holds_alternative<Proceed>(result)) return result;
  }
  return Wait{};
}

}  // namespace

std::span<const Step> StepsFor(State state, bool deleting) {
  static constexpr std::array kDeleting = {DropBudgetStep, StrayStep, DeletionStep};
  static constexpr std::array kInitializing = {DropBudgetStep, StrayStep, SuspendStep, ValidateStep, InitStep};
  static constexpr std::array kLive = {ObserveStep, StrayStep, RunningStep, AdoptStep, BudgetStep, TimeoutStep};
  static constexpr std::array kStopping = {DropBudgetStep, StrayStep, CleanupStep};
  static constexpr std::array kTerminated = {DropBudgetStep, StrayStep, TerminatedStep};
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

Decision Decide(Snapshot snapshot) {
  Status& status = snapshot.status;
  const bool unwritten = status.history.empty();
  if (unwritten) Append(status, State::kSubmitted, snapshot.now, {"", "The application was accepted."});
  for (;;) {
    const StepResult result = FirstResult(snapshot);
    if (const auto* move = std::get_if<MoveTo>(&result)) {
      const bool attach = move->attach_driver_status && snapshot.driver;
      Append(status, move->state, snapshot.now, move->cause, attach ? snapshot.driver->status : "");
      // A driver's progress goes out in one write. An outcome is stored before anything is done about it.
      if (HasLiveDriver(move->state)) continue;
      return {.status = std::move(status)};
    }
    if (const auto* restart = std::get_if<Restart>(&result)) {
      BeginAttempt(status, restart->next, snapshot.now, restart->cause, snapshot.settings.trim_history);
      return {.status = std::move(status)};
    }
    if (const auto* wait = std::get_if<Wait>(&result)) {
      const bool protects = HasLiveDriver(status.current().state) && !snapshot.app.deleting;
      const Wait whole = protects ? WithBudgetRetry(snapshot, *wait) : *wait;
      SetWaiting(status, whole.cause, snapshot.now);
      return {.status = std::move(status), .wake_at = whole.until};
    }
    // Submitted alone is not worth a write.
    if (unwritten && status.history.size() == 1) status.history.clear();
    return {.status = std::move(status), .action = std::get<Action>(result)};
  }
}

}  // namespace spark_operator::steps
