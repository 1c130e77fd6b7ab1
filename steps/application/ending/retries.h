// What the cause of an attempt's ending means for the next attempt. The current state is a stopping one throughout.
#pragma once

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The ending counts against retryPolicy.disruptionRetries, and not against the restart policy.
bool UsesDisruptionRetry(const Application& app, const Status& status);

// What rules out another attempt, whatever the restart policy says.
enum class FinalBecause { kNotFinal, kDisruptionRetriesSpent, kExitCodeIsListed };
FinalBecause WhyFinal(const Application& app, const Status& status);

// The counts with which the next attempt begins.
Retries NextRetries(const Application& app, const Status& status);

}  // namespace spark_operator::steps
