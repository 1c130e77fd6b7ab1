// From .status to the steps' record. It has no history, so this makes up the entries that decisions depend on. The
// upstream CRD prunes what we add, so only what our own fields of the spec ask for may depend on that.

#include <algorithm>

#include "operator/apis/additions.h"
#include "operator/apis/conditions.h"
#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/apis/kubeflow/application/states.h"
#include "operator/apis/kubeflow/names.h"
#include "steps/application/admission.h"

namespace spark_operator::apis::kubeflow {
namespace {

using steps::Phase;
using steps::State;

const StateName* FindState(const Json& stored) {
  const auto* found = std::ranges::find(kStates, Text(At(stored, "applicationState", "state")), &StateName::name);
  return found == std::end(kStates) ? nullptr : found;
}

int64_t Count(const Json& stored, const char* key) {
  return std::clamp<int64_t>(Integer(At(stored, key)).value_or(0), 0, INT32_MAX - 1);
}

steps::Executors DecodeExecutors(const Json& stored) {
  steps::Executors executors;
  for (const auto& [name, state] : TextMap(At(stored, "executorState"))) {
    const auto* found = std::find(std::begin(kExecutorStates), std::end(kExecutorStates) - 1, state);
    executors[name].state = static_cast<steps::Executor::State>(found - std::begin(kExecutorStates));
  }
  return executors;
}

void Add(steps::Status& status, State state, absl::Time at, steps::Cause cause = {}) {
  status.history.push_back({.key = std::ssize(status.history), .state = state, .at = at, .cause = std::move(cause)});
}

}  // namespace

Glance Kubeflow::GlanceAt(const Json& stored) const {
  const StateName* found = FindState(stored);
  return {found != nullptr ? found->name : "",
          SubmissionId::Parse(ForeignAttemptOf(stored)).value_or(SubmissionId()).attempt};
}

std::string Kubeflow::ForeignAttemptOf(const Json& stored) const { return Text(At(stored, "submissionID")); }

steps::Status Kubeflow::DecodeStatus(const Json& stored) const {
  const StateName* named = FindState(stored);
  if (named == nullptr) return {};
  const std::optional<SubmissionId> id = SubmissionId::Parse(ForeignAttemptOf(stored));
  steps::Status status = {.attempt = {.id = id ? id->attempt : 0},
                          .spec = id ? id->spec : "",
                          .tally = {Count(stored, "submissionAttempts"), Count(stored, "executionAttempts"),
                                    Timestamp(At(stored, "lastSubmissionAttemptTime"))},
                          .executors = DecodeExecutors(stored)};
  // No timer runs from a time that is missing, until the encoder has filled it in.
  const absl::Time submitted = status.tally.last_submission.value_or(absl::InfiniteFuture());
  const absl::Time ended = Timestamp(At(stored, "terminationTime")).value_or(absl::InfiniteFuture());
  const steps::Cause cause = {Text(At(stored, "reason")), Text(At(stored, "applicationState", "errorMessage"))};
  const bool awaits_launch = named->name == "SUBMITTED" && id && Text(At(stored, "driverInfo", "podName")).empty();
  const State state = awaits_launch ? State::kSubmitted : named->state;
  const Phase phase = steps::PhaseOf(state);

  if (phase == Phase::kInitializing) {
    Add(status, state, absl::UnixEpoch());
    if (state == State::kSubmitted) status.history.back().at = submitted;
  } else if (state != State::kSchedulingFailure) {
    Add(status, State::kDriverRequested, submitted, {"", steps::WithWarnings("", Text(At(stored, "warnings")))});
  }
  if (phase == Phase::kRunning) Add(status, state, submitted);
  const bool is_outcome = phase == Phase::kStopping && !steps::IsInterruption(state);
  if (phase == Phase::kStopping) Add(status, state, ended, is_outcome ? cause : steps::Cause());
  if (IsFinal(named->name)) Add(status, State::kTerminatedWithoutReleaseResources, ended);

  status.waiting = DecodeWaiting(stored);
  if (named->name == "SUSPENDED") {
    status.waiting = {steps::Suspension(), status.waiting ? status.waiting->since : absl::UnixEpoch()};
  } else if (const std::string reason(steps::QueueReasonOf(cause.message)); !status.waiting && !reason.empty()) {
    status.waiting = {{reason, cause.message}, absl::UnixEpoch()};
  } else if (!status.waiting && !is_outcome && !cause.message.empty()) {
    status.waiting = {cause, submitted};
  }
  DecodeAdditions(stored, status);
  return status;
}

}  // namespace spark_operator::apis::kubeflow
