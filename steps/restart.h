// Whether an ended attempt gets a successor, and when.
#pragma once

#include <optional>

#include "steps/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The counters of the next attempt, or nothing if there is to be none. The current state is a stopping one.
std::optional<Attempt> NextAttempt(const Application& app, const Status& status);

absl::Duration Backoff(const RestartPolicy& policy, State ending);

// The ending of the application as a whole. Null while an attempt is under way or another will follow.
const Entry* FinalOutcome(const Application& app, const Status& status);

}  // namespace spark_operator::steps
