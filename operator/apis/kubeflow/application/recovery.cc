#include "operator/apis/kubeflow/application/recovery.h"

#include <nlohmann/json.hpp>

#include "operator/apis/stored_messages.h"

namespace spark_operator::apis::kubeflow {
namespace {

void AddEntry(steps::Status& status, steps::State state, absl::Time at, steps::Cause cause = {}) {
  status.history.push_back({.key = std::ssize(status.history), .state = state, .at = at, .cause = std::move(cause)});
}

// errorMessage has an outcome's message, and before that the message of a wait.
steps::Cause StoredCause(const Json& stored) {
  const std::string& reason = Text(At(stored, "reason"));
  const std::string& message = Text(At(stored, "applicationState", "errorMessage"));
  return {reason.empty() ? ReasonOfEndingInMessage(message) : steps::Reason::Named(reason), message};
}

bool IsOutcome(steps::State state) {
  return steps::PhaseOf(state) == steps::Phase::kStopping && !steps::IsInterruption(state);
}

}  // namespace

void RecoverHistory(const StateName& named, const Json& stored, steps::Status& status) {
  using enum steps::State;
  // A missing time counts as the infinite future, so that no timer runs from it until the encoder has filled it in.
  const absl::Time submitted = status.totals.last_submission.value_or(absl::InfiniteFuture());
  const absl::Time ended = Timestamp(At(stored, "terminationTime")).value_or(absl::InfiniteFuture());
  // We also write SUBMITTED while a launch waits. Another operator, whose status has no digest, does not.
  const bool awaits_launch = named.state == kDriverRequested && !status.spec_digest.empty() &&
                             Text(At(stored, "driverInfo", "podName")).empty();
  const steps::State state = awaits_launch ? kSubmitted : named.state;
  const steps::Phase phase = steps::PhaseOf(state);

  if (phase == steps::Phase::kInitializing)
    return AddEntry(status, state, state == kSubmitted ? submitted : absl::UnixEpoch());
  if (state == kSchedulingFailure) return AddEntry(status, state, submitted, StoredCause(stored));
  AddEntry(status, kDriverRequested, submitted);
  status.history.back().warnings = Text(At(stored, "warnings"));
  if (phase == steps::Phase::kRunning) AddEntry(status, state, submitted);
  if (phase == steps::Phase::kStopping)
    AddEntry(status, state, ended, IsOutcome(state) ? StoredCause(stored) : steps::Cause());
  if (IsFinal(named.name)) AddEntry(status, kTerminatedWithoutReleaseResources, ended);
}

void RecoverWait(const StateName& named, const Json& stored, steps::Status& status) {
  if (named.name == "SUSPENDED") {
    status.waiting = {steps::Suspension(), status.waiting ? status.waiting->since : std::nullopt};
    return;
  }
  if (status.waiting) {
    status.waiting->admission = WaitInMessage(status.waiting->cause.message).value_or(steps::Waiting()).admission;
    return;
  }
  const steps::Cause cause = StoredCause(stored);
  if (IsOutcome(named.state) || cause.message.empty()) return;
  status.waiting = WaitInMessage(cause.message).value_or(steps::Waiting{cause});
  // While a launch is refused, the encoder keeps the time of its first try here.
  if (!steps::IsHeldBack(status)) status.waiting->since = status.totals.last_submission;
}

}  // namespace spark_operator::apis::kubeflow
