// Whether the driver has started and, if not, what holds it back.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

bool DriverHasStarted(const Pod& pod);

// The scheduler's or the kubelet's complaint. Nothing while the pod is merely on its way.
std::optional<Cause> DriverObstacle(const Pod& pod);

}  // namespace spark_operator::observers
