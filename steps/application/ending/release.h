// Taking an attempt's objects away.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// The next request, or Proceed once the driver has stopped and everything is deleted.
StepResult ReleaseAttempt(const Snapshot& in);

Wait WaitForStop(const observers::Pod& pod, absl::Time until);

// The driver's run is over, though a sidecar may go on.
bool HasEnded(const Driver& driver);

// True once nothing is left to do about a pod, though it may linger in the API.
bool IsDoneWith(const Driver& driver);

}  // namespace spark_operator::steps
