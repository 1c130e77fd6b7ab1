// Whether an ended attempt gets a successor, and when.
#pragma once

#include <optional>

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The counters of the next attempt, or nothing if there is to be none. The current state is a stopping one.
std::optional<Attempt> NextAttempt(const Application& app, const Status& status);

// The attempt that has just ended ran for long enough.
bool ClearsCounters(const RestartPolicy& policy, const Status& status);

// The pause after an attempt's objects are released.
absl::Duration Backoff(const RestartPolicy& policy, State ending);
// When that is over. The attempt has yet to launch.
absl::Time LaunchDue(const RestartPolicy& policy, const Status& status);
// Until when they stay if another attempt is to follow. The current state is a stopping one.
absl::Time KeptUntil(const RestartPolicy& policy, const Status& status);

// The ending of the application as a whole. Null while an attempt is under way or another will follow.
const Entry* FinalOutcome(const Application& app, const Status& status);

}  // namespace spark_operator::steps
