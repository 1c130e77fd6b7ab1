// Whether an attempt that has ended is followed by another, and when.
#pragma once

#include <optional>

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The counters of the next attempt, or nothing if there is to be none. The current state is a stopping one.
std::optional<Attempt> NextAttempt(const Application& app, const Status& status);

// The attempt that has just ended ran for long enough to clear the restart counters.
bool ClearsCounters(const RestartPolicy& policy, const Status& status);

// Adds the current entry to the totals, if it is a submission and the policy counts them.
void CountSubmission(const RestartPolicy& policy, Status& status);

// Under ConsecutiveRestarts: the pause after an attempt's objects are deleted.
std::optional<absl::Duration> Backoff(const RestartPolicy& policy, State ending);
// The wait for a lost node was pause enough, and without another the retry keeps its place in the queue.
bool NeedsNoPause(const Entry& ending);
// When that pause is over, for an attempt that has yet to launch.
absl::Time LaunchDue(const RestartPolicy& policy, const Status& status);
// Under TotalRestarts: until when an ended attempt's objects stay, if another attempt is to follow.
absl::Time RetryIntervalEnd(const RestartPolicy& policy, const Status& status);

// The ending of the application as a whole. Null while an attempt is under way or another will follow.
const Entry* FinalOutcome(const Application& app, const Status& status);

}  // namespace spark_operator::steps
