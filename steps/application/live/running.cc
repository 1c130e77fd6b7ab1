#include "absl/strings/str_cat.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

State StateFor(State state, int ready, const ExecutorThresholds& wanted) {
  const bool running = PhaseOf(state) == Phase::kRunning;
  if (wanted.initial <= 0 || (running && wanted.minimum <= 0)) return State::kRunningHealthy;
  if (!running && ready == 0) return state;
  if (!running && ready < wanted.initial) return State::kInitializedBelowThresholdExecutors;
  if (running && ready < wanted.minimum) return State::kRunningWithBelowThresholdExecutors;
  return ready < wanted.full ? State::kRunningWithPartialCapacity : State::kRunningHealthy;
}

}  // namespace

StepResult RunningStep(const Snapshot& in) {
  const State state = in.status.current().state;
  const auto* thresholds = std::get_if<ExecutorThresholds>(&in.app.running_when);
  if (thresholds == nullptr || state < State::kDriverReady) return Proceed{};
  const State next = StateFor(state, in.ready_executors, *thresholds);
  if (next == state) return Proceed{};
  if (thresholds->initial <= 0) return MoveTo{next, {.message = "The application is running."}};
  return MoveTo{next, {.message = absl::StrCat("Executors ready: ", in.ready_executors, ".")}};
}

}  // namespace spark_operator::steps
