#include "steps/state.h"

#include <algorithm>
#include <array>

namespace spark_operator::steps {
namespace {

// In the order of the enumeration.
constexpr auto kNames = std::to_array<std::string_view>({
    "Submitted",
    "ScheduledToRestart",
    "DriverRequested",
    "DriverStarted",
    "DriverReady",
    "InitializedBelowThresholdExecutors",
    "RunningHealthy",
    "RunningWithPartialCapacity",
    "RunningWithBelowThresholdExecutors",
    "DriverStartTimedOut",
    "ExecutorsStartTimedOut",
    "DriverReadyTimedOut",
    "Succeeded",
    "Failed",
    "SchedulingFailure",
    "DriverEvicted",
    "Suspended",
    "Superseded",
    "Suspending",
    "ResourceReleased",
    "TerminatedWithoutReleaseResources",
});
static_assert(kNames.size() == static_cast<size_t>(State::kTerminatedWithoutReleaseResources) + 1);

}  // namespace

Phase PhaseOf(State state) {
  if (state < State::kDriverRequested) return Phase::kInitializing;
  if (state < State::kRunningHealthy) return Phase::kStarting;
  if (state < State::kDriverStartTimedOut) return Phase::kRunning;
  return state < State::kResourceReleased ? Phase::kStopping : Phase::kTerminated;
}

bool IsInterruption(State state) { return state >= State::kSuspended && state <= State::kSuspending; }

bool IsFailure(State state) {
  return PhaseOf(state) == Phase::kStopping && state != State::kSucceeded && !IsInterruption(state);
}

bool IsInfrastructureFailure(State state) {
  return state == State::kDriverStartTimedOut || state == State::kExecutorsStartTimedOut ||
         state == State::kSchedulingFailure;
}

bool ShowsWaitInMessage(State state) { return state <= State::kDriverStarted; }

std::vector<State> CommonStates() {
  std::vector<State> states(kNames.size());
  for (size_t i = 0; i < states.size(); ++i) states[i] = static_cast<State>(i);
  std::erase(states, State::kSuperseded);
  std::erase(states, State::kSuspending);
  return states;
}

std::string_view NameOf(State state) { return kNames[static_cast<size_t>(state)]; }

std::optional<State> StateNamed(std::string_view name) {
  const auto found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<State>(found - kNames.begin()));
}

}  // namespace spark_operator::steps
