// From .status to steps::Status: the fields that are stored as such. recovery.h adds the rest.

#include <algorithm>

#include "operator/apis/additions.h"
#include "operator/apis/conditions.h"
#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/apis/kubeflow/application/recovery.h"
#include "operator/apis/kubeflow/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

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

}  // namespace

StatusSummary Kubeflow::Summarize(const Json& stored) const {
  const StateName* found = FindState(stored);
  return {found != nullptr ? found->name : "",
          SubmissionId::Parse(ForeignAttemptOf(stored)).value_or(SubmissionId()).attempt,
          found == nullptr       ? steps::Phase::kInitializing
          : IsFinal(found->name) ? steps::Phase::kTerminated
                                 : steps::PhaseOf(found->state)};
}

JsonFields Kubeflow::UnsummarizedFields() const { return {{"conditions"}, {"executorState"}, {"previousAttempts"}}; }

std::string Kubeflow::ForeignAttemptOf(const Json& stored) const { return Text(At(stored, "submissionID")); }

steps::Status Kubeflow::DecodeStatus(const Json& stored) const {
  const StateName* named = FindState(stored);
  if (named == nullptr) return {};
  const std::optional<SubmissionId> id = SubmissionId::Parse(ForeignAttemptOf(stored));
  steps::Status status = {.attempt = {.id = id ? id->attempt : 0},
                          .waiting = DecodeWaiting(stored),
                          .spec_digest = id ? id->spec : "",
                          .totals = {Count(stored, "submissionAttempts"), Count(stored, "executionAttempts"),
                                     Timestamp(At(stored, "lastSubmissionAttemptTime"))},
                          .executors = DecodeExecutors(stored)};
  RecoverHistory(*named, stored, status);
  RecoverWait(*named, stored, status);
  DecodeAdditions(stored, status);
  return status;
}

}  // namespace spark_operator::apis::kubeflow
