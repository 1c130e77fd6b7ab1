// What holds a driver or its executors back.
#pragma once

#include <optional>

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// What keeps the snapshot's driver, which must exist, from starting.
std::optional<Cause> ObstacleOf(const Snapshot& in);

// The wait has a cause once the executors have been stuck for longer than a busy cluster explains.
Wait WaitForExecutors(const Snapshot& in);

// When to read the driver's Events. Never, unless the pod is on a node and its status does not say why it is not
// starting.
absl::Time NextEventsRead(const Snapshot& in);

}  // namespace spark_operator::steps
