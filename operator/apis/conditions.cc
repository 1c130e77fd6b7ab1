#include "operator/apis/conditions.h"

#include <nlohmann/json.hpp>

namespace spark_operator::apis {
namespace {

const Json* FindCondition(const Json& stored, std::string_view type) {
  const Json& found = FindItem(At(stored, "conditions"), "type", type);
  return found.is_null() ? nullptr : &found;
}

}  // namespace

steps::Cause DecodeCause(const Json& parent) {
  return {steps::Reason::Named(Text(At(parent, "reason"))), Text(At(parent, "message"))};
}

Json Condition(const Json& stored, std::string_view type, bool holds, const steps::Cause& cause, absl::Time at) {
  Json condition;
  condition["type"] = type;
  condition["status"] = holds ? "True" : "False";
  condition["reason"] = cause.reason.name();
  condition["message"] = holds ? cause.message : "";
  const Json* before = FindCondition(stored, type);
  condition["lastTransitionTime"] = before != nullptr && At(*before, "status") == condition["status"]
                                        ? Text(At(*before, "lastTransitionTime"))
                                        : FormatTimestamp(at);
  return condition;
}

Json ApplicationConditions(const steps::Status& status, const steps::Entry& decisive, bool has_ended, absl::Time now,
                           const Json& stored) {
  steps::Cause cause = decisive.cause;
  if (cause.reason.empty()) cause.reason = steps::Reason::Named(steps::NameOf(decisive.state));
  const bool failed = has_ended && steps::IsFailure(decisive.state);
  Json conditions;
  conditions.push_back(Condition(stored, "Succeeded", has_ended && !failed, cause, decisive.at));
  conditions.push_back(Condition(stored, "Failed", failed, cause, decisive.at));
  conditions.push_back(
      Condition(stored, "Running", steps::PhaseOf(decisive.state) == steps::Phase::kRunning, cause, decisive.at));
  if (status.waiting) conditions.push_back(WaitingCondition(*status.waiting));
  if (const steps::Cause& last = status.executor_failures.last; !last.reason.empty())
    conditions.push_back(Condition(stored, "ExecutorFailed", true, last, now));
  return conditions;
}

Json WaitingCondition(const steps::Waiting& waiting) {
  return Condition(nullptr, "Waiting", true, waiting.cause, waiting.since.value_or(absl::UnixEpoch()));
}

std::optional<steps::Waiting> DecodeWaiting(const Json& stored) {
  const Json* condition = FindCondition(stored, "Waiting");
  if (condition == nullptr) return std::nullopt;
  return steps::Waiting{DecodeCause(*condition),
                        Timestamp(At(*condition, "lastTransitionTime")).value_or(absl::UnixEpoch())};
}

steps::Cause DecodeExecutorFailure(const Json& stored) {
  const Json* condition = FindCondition(stored, "ExecutorFailed");
  if (condition == nullptr) return {};
  return DecodeCause(*condition);
}

}  // namespace spark_operator::apis
