// The driver's PodDisruptionBudget.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Cuts a live attempt's wait short for the next try of a change that failed, and gives it that cause if it has none.
Wait WithBudgetRetry(const Snapshot& in, Wait wait);

}  // namespace spark_operator::steps
