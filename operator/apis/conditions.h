// The conditions that we add to status, for kubectl wait.
#pragma once

#include <optional>

#include "operator/base/json.h"
#include "steps/status.h"

namespace spark_operator::apis {

// From the fields `reason` and `message`.
steps::Cause DecodeCause(const Json& parent);

// A condition whose truth is the same in `stored` keeps its time.
Json Condition(const Json& stored, std::string_view type, bool holds, const steps::Cause& cause, absl::Time at);

// An application's Succeeded, Failed, Running, Waiting and ExecutorFailed. `decisive` is its outcome if it `has_ended`.
Json ApplicationConditions(const steps::Status& status, const steps::Entry& decisive, bool has_ended, absl::Time now,
                           const Json& stored);

Json WaitingCondition(const steps::Waiting& waiting);
std::optional<steps::Waiting> DecodeWaiting(const Json& stored);
steps::Cause DecodeExecutorFailure(const Json& stored);

}  // namespace spark_operator::apis
