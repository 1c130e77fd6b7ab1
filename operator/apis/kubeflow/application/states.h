// The names of application and executor states, and the steps' states that they stand for.
#pragma once

#include <span>
#include <string_view>

#include "steps/status.h"

namespace spark_operator::apis::kubeflow {

struct StateName {
  std::string_view name;
  steps::State state;  // For COMPLETED and FAILED, the ending.
};

inline constexpr StateName kStates[] = {
    {"SUBMITTED", steps::State::kDriverRequested},
    {"RUNNING", steps::State::kRunningHealthy},
    {"UNKNOWN", steps::State::kRunningHealthy},  // Read, and never written: Airflow takes it for a failure.
    {"SUCCEEDING", steps::State::kSucceeded},
    {"COMPLETED", steps::State::kSucceeded},
    {"FAILING", steps::State::kFailed},
    {"FAILED", steps::State::kFailed},
    {"SUBMISSION_FAILED", steps::State::kSchedulingFailure},
    {"PENDING_RERUN", steps::State::kScheduledToRestart},
    {"INVALIDATING", steps::State::kSuperseded},
    {"SUSPENDING", steps::State::kSuspending},
    {"SUSPENDED", steps::State::kScheduledToRestart},
    {"RESUMING", steps::State::kScheduledToRestart},
};

// In the order of steps::Executor::State.
inline constexpr std::string_view kExecutorStates[] = {"PENDING", "RUNNING", "COMPLETED", "FAILED", "UNKNOWN"};

inline bool IsFinal(std::string_view state) { return state == "COMPLETED" || state == "FAILED"; }

}  // namespace spark_operator::apis::kubeflow
