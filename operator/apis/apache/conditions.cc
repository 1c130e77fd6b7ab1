#include "operator/apis/apache/conditions.h"

#include <nlohmann/json.hpp>

namespace spark_operator::apis {
namespace {

const Json* FindCondition(const Json& stored, std::string_view type) {
  for (const Json& condition : Items(At(stored, "conditions"))) {
    if (Text(At(condition, "type")) == type) return &condition;
  }
  return nullptr;
}

}  // namespace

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

Json WaitingCondition(const steps::Waiting& waiting) {
  return Condition(nullptr, "Waiting", true, waiting.cause, waiting.since);
}

std::optional<steps::Waiting> DecodeWaiting(const Json& stored) {
  const Json* condition = FindCondition(stored, "Waiting");
  if (condition == nullptr) return std::nullopt;
  return steps::Waiting{{Text(At(*condition, "reason")), Text(At(*condition, "message"))},
                        Timestamp(At(*condition, "lastTransitionTime")).value_or(absl::UnixEpoch())};
}

}  // namespace spark_operator::apis
