// Whether the driver has started and, if not, what holds it back.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

bool DriverHasStarted(const Pod& pod);

// It is on a node, which has yet to mount its volumes and has no complaint.
bool IsBeingSetUp(const Pod& pod);

// The scheduler's or the kubelet's complaint. Nothing while the pod is merely on its way.
std::optional<Cause> DriverObstacle(const Pod& pod);
// The same for any pod. `who` begins the sentence.
std::optional<Cause> Obstacle(const Pod& pod, std::string_view who);

}  // namespace spark_operator::observers
