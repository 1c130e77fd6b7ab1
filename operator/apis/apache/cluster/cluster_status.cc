// A cluster's .status: its record, and the summary that we add for kubectl.

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/apis/apache/history.h"
#include "operator/apis/conditions.h"
#include "steps/events.h"

namespace spark_operator::apis {

Json EncodeClusterStatus(const steps::Status& status, int64_t ready_workers, int64_t generation, const Json& stored) {
  if (NeedsNoWrite(status, stored)) return nullptr;
  Json json = EncodeRecord(status, generation);
  json.erase("previousAttemptSummary");
  for (const char* of_applications : {"failureRestartCounter", "schedulingFailureRestartCounter"}) {
    json["currentAttemptSummary"]["attemptInfo"].erase(of_applications);
  }
  const steps::Entry& current = status.current();
  steps::Cause cause = {current.cause.reason, steps::MessageWithWarnings(current)};
  if (!cause.reason.empty()) json["reason"] = cause.reason.name();
  if (cause.reason.empty()) cause.reason = steps::Reason::Named(steps::NameOf(current.state));
  json["readyWorkers"] = ready_workers;
  json["conditions"].push_back(
      Condition(stored, "Ready", current.state == steps::State::kRunningHealthy, cause, current.at));
  if (status.waiting) json["conditions"].push_back(WaitingCondition(*status.waiting));
  return MergePatchBetween(stored, json).empty() ? Json() : json;
}

}  // namespace spark_operator::apis
