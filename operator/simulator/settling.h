// What must come to hold once the faults have stopped. Each gives the first thing that does not hold yet, or nothing.
#pragma once

#include <optional>

#include "operator/simulator/guarantees.h"

namespace spark_operator::simulator {

// Running applications have their finalizer and their count of failed executors, and schedules keep firing.
std::optional<Violation> WhatLagsWhileRunning(const World& world, const Guarantees& guarantees);

// Every application has ended or waits for a person, and every cluster and server is ready. The resource that the
// policy is against only has to say what is in its way.
std::optional<Violation> WhatIsUnfinished(const World& world);

// As that, and no finalizer, deletion, live driver or ownerless restored pod is left.
std::optional<Violation> WhatIsLeft(const World& world);

}  // namespace spark_operator::simulator
