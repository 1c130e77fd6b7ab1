// When logs are read: to explain a failure, to keep them past their pod, and to learn why executors do not come.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Adds the exception in the first failed executor's log to its cause.
void ExplainFailedExecutor(Snapshot& in);

// Adds the refusal of a live driver's executors, and the time at which to look for one again.
Wait WithExecutorRefusal(const Snapshot& in, Wait wait);

}  // namespace spark_operator::steps
