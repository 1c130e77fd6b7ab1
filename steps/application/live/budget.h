// The driver's PodDisruptionBudget.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// If a change to the budget has failed, ends the wait in time for the next try, and names the failure unless the wait
// has a cause already.
Wait WithBudgetRetry(const Snapshot& in, Wait wait);

}  // namespace spark_operator::steps
