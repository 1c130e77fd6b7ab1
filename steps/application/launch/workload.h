// An application's Kueue Workload, in the terms of its steps.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

StepResult AsStepResult(const kueue::Verdict& verdict);

// For an attempt whose driver has stopped. Proceed once the Workload holds no quota.
StepResult ReleaseQuota(const Snapshot& in);
// The same for a driver that is kept. Its Workload is kept too, and marked as finished.
StepResult FinishWorkload(const Snapshot& in);

// Runs when all other steps wait, so that its failure holds up none of them.
std::optional<Request> WorkloadUpkeep(const Snapshot& in);
// Adds the time at which a failed upkeep is repeated, and its cause unless there is another.
Wait WithWorkloadRetry(const Snapshot& in, Wait wait);

}  // namespace spark_operator::steps
