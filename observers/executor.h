// How an executor is doing. Status, the run limits and the command line all go by this one verdict.
#pragma once

#include <optional>
#include <string>

#include "observers/pod.h"

namespace spark_operator::observers {

enum class ExecutorState { kPending, kRunning, kCompleted, kFailed, kUnknown };

inline bool IsLive(ExecutorState state) { return state == ExecutorState::kPending || state == ExecutorState::kRunning; }
inline bool HasEnded(ExecutorState state) {
  return state == ExecutorState::kCompleted || state == ExecutorState::kFailed;
}

struct ExecutorFailure {
  Cause cause;
  std::string summary;           // Shorter than the message, for an Event: "exit code 1 (Error)."
  std::optional<absl::Time> at;  // Known if Spark's container has exited.
  std::string container;         // The one whose exit is the cause, if any.
};

struct ExecutorVerdict {
  ExecutorState state = ExecutorState::kPending;
  bool ready = false;
  std::optional<ExecutorFailure> failure;  // Set exactly if the state is kFailed.
  std::optional<Cause> obstacle;           // Why a pending one cannot start.
};

// Spark's container decides, and sidecars never do. An executor that stops because its pod was deleted has not failed,
// since that is how Spark retires executors.
ExecutorVerdict JudgeExecutor(const Pod& pod);

}  // namespace spark_operator::observers
