// The states that an application passes through.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace spark_operator::steps {

enum class State {
  kSubmitted,
  kScheduledToRestart,
  kDriverRequested,
  kDriverStarted,
  kDriverReady,
  kInitializedBelowThresholdExecutors,
  kRunningHealthy,
  kRunningWithPartialCapacity,
  kRunningWithBelowThresholdExecutors,
  kDriverStartTimedOut,
  kExecutorsStartTimedOut,
  kDriverReadyTimedOut,
  kSucceeded,
  kFailed,
  kSchedulingFailure,
  kDriverEvicted,
  kSuspended,  // The application stays in it for as long as it is held.
  kSuperseded,
  kSuspending,  // It lasts only until the driver is gone.
  kResourceReleased,
  kTerminatedWithoutReleaseResources,
};

// A stopping state is the outcome of an attempt.
enum class Phase { kInitializing, kStarting, kRunning, kStopping, kTerminated };

Phase PhaseOf(State state);
// The attempt was ended by an edit, a suspension or Kueue. Another always follows.
bool IsInterruption(State state);
bool IsFailure(State state);
bool IsInfrastructureFailure(State state);

// Until the driver runs, the state's message also says what is being waited for, because not every CRD has another
// field for that.
bool ShowsWaitInMessage(State state);

// All states but kSuperseded and kSuspending, which only some policies have.
std::vector<State> CommonStates();
std::string_view NameOf(State state);
std::optional<State> StateNamed(std::string_view name);

}  // namespace spark_operator::steps
