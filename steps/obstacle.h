// What holds a driver back, by its pod and by that pod's Events.
#pragma once

#include <optional>

#include "steps/snapshot.h"

namespace spark_operator::steps {

// The snapshot has a driver.
std::optional<Cause> ObstacleOf(const Snapshot& in);

// When the Events are next worth a request. Never, unless the pod is on a node and will not say why it is not starting.
absl::Time NextLookAtEvents(const Snapshot& in);

}  // namespace spark_operator::steps
