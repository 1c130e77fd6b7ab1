// Whether the driver has started and, if not, what holds it back.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

bool DriverHasStarted(const Pod& pod);

// The pod is on a node whose kubelet is still setting up its volumes and network, and reports no error.
bool IsBeingSetUp(const Pod& pod);

// The scheduler's or the kubelet's complaint. Nothing while the pod is merely on its way.
std::optional<Cause> DriverObstacle(const Pod& pod);
// The same for any pod. `who` is the subject of the message.
std::optional<Cause> Obstacle(const Pod& pod, std::string_view who);

}  // namespace spark_operator::observers
