#include "operator/apis/apache/conditions.h"

#include <nlohmann/json.hpp>

#include "steps/restart.h"

namespace spark_operator::apis {
namespace {

const Json* FindCondition(const Json& stored, std::string_view type) {
  for (const Json& condition : Items(At(stored, "conditions"))) {
    if (Text(At(condition, "type")) == type) return &condition;
  }
  return nullptr;
}

Json Condition(const Json& stored, std::string_view type, bool holds, const steps::Cause& cause, absl::Time at) {
  Json condition;
  condition["type"] = type;
  condition["status"] = holds ? "True" : "False";
  condition["reason"] = cause.reason;
  condition["message"] = holds ? cause.message : "";
  const Json* before = FindCondition(stored, type);
  condition["lastTransitionTime"] = before != nullptr && At(*before, "status") == condition["status"]
                                        ? Text(At(*before, "lastTransitionTime"))
                                        : absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", at, absl::UTCTimeZone());
  return condition;
}

}  // namespace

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
  if (status.waiting)
    conditions.push_back(Condition(stored, "Waiting", true, status.waiting->cause, status.waiting->since));

  out["attempts"] = status.attempt.id + 1;
  if (outcome != nullptr) out["outcome"] = state;
  const std::string& reason =
      status.waiting && outcome == nullptr ? status.waiting->cause.reason : decisive.cause.reason;
  if (!reason.empty()) out["reason"] = reason;
}

std::optional<steps::Waiting> DecodeWaiting(const Json& stored) {
  const Json* condition = FindCondition(stored, "Waiting");
  if (condition == nullptr) return std::nullopt;
  return steps::Waiting{{Text(At(*condition, "reason")), Text(At(*condition, "message"))},
                        Timestamp(At(*condition, "lastTransitionTime")).value_or(absl::UnixEpoch())};
}

}  // namespace spark_operator::apis
