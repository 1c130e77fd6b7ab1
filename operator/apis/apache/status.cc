// An application's .status: its record, and the summary that we add for kubectl.

#include "operator/apis/apache/apache.h"
#include "operator/apis/apache/conditions.h"
#include "operator/apis/apache/history.h"
#include "steps/restart.h"

namespace spark_operator::apis {
namespace {

void EncodeSummary(const steps::Application& app, const steps::Status& status, const Json& stored, Json& out) {
  const steps::Entry* outcome = steps::FinalOutcome(app, status);
  const steps::Entry& decisive = outcome != nullptr ? *outcome : status.current();
  const std::string state(steps::NameOf(decisive.state));
  const steps::Cause cause = {decisive.cause.reason.empty() ? state : decisive.cause.reason, decisive.cause.message};

  Json& conditions = out["conditions"];
  const bool failed = outcome != nullptr && steps::IsFailure(outcome->state);
  conditions.push_back(Condition(stored, "Succeeded", outcome != nullptr && !failed, cause, decisive.at));
  conditions.push_back(Condition(stored, "Failed", failed, cause, decisive.at));
  conditions.push_back(
      Condition(stored, "Running", steps::PhaseOf(decisive.state) == steps::Phase::kRunning, cause, decisive.at));
  if (status.waiting) conditions.push_back(WaitingCondition(*status.waiting));

  out["attempts"] = status.attempt.id + 1;
  if (outcome != nullptr) out["outcome"] = state;
  const std::string& reason =
      status.waiting && outcome == nullptr ? status.waiting->cause.reason : decisive.cause.reason;
  if (!reason.empty()) out["reason"] = reason;
}

}  // namespace

steps::Status Apache::DecodeStatus(const Json& stored) const { return DecodeRecord(stored); }

Json Apache::EncodeStatus(const steps::Application& app, const steps::Status& status, int64_t generation,
                          const Json& stored) const {
  if (NeedsNoWrite(status, stored)) return nullptr;
  Json json = EncodeRecord(status, generation);
  EncodeSummary(app, status, stored, json);
  return MergePatchBetween(stored, json).empty() ? Json() : json;
}

}  // namespace spark_operator::apis
