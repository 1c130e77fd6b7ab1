// What holds a driver or its executors back.
#pragma once

#include <optional>

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// The snapshot has a driver.
std::optional<Cause> ObstacleOf(const Snapshot& in);

// Its cause is set once the executors have been stuck for longer than a busy cluster explains.
Wait WaitForExecutors(const Snapshot& in);

// When the Events are next worth a request. Never, unless the pod is on a node and will not say why it is not starting.
absl::Time NextLookAtEvents(const Snapshot& in);

}  // namespace spark_operator::steps
