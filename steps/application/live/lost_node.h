// A driver whose node has stopped reporting. It may still run and write, so only the application can allow forcing it.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Since when the pod's node is lost, by the latest reading.
std::optional<absl::Time> LostSince(const Snapshot& in, const observers::Pod& pod);

// Ends the wait in time for the next look at the node, and names a lost one as its cause.
Wait WithLostNode(const Snapshot& in, Wait wait);

}  // namespace spark_operator::steps
