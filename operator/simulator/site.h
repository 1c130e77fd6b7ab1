// What a cluster's administrators bring: the upstream CRDs, an admission policy, and backups.
#pragma once

#include <string>

#include "operator/simulator/world.h"

namespace spark_operator::simulator {

// Makes the server drop the fields of status that the upstream CRDs lack.
void PruneAsUpstream(World* world);

// Refuses or undoes one sort of the operator's writes, for as long as World::refused_resource names `resource`.
void AddPolicyAgainst(World* world, const std::string& resource);

// Saves the namespace now. A while later it is lost, and comes back as Velero restores it.
void BackUpAndRestore(World* world);

}  // namespace spark_operator::simulator
