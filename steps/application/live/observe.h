// Shared by the steps that may meet a driver whose run is over.
#pragma once

#include "observers/driver_running.h"
#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// The new state, or first the request for the log that explains a failure.
StepResult RecordEnding(const Snapshot& in, observers::Ending ending);

}  // namespace spark_operator::steps
