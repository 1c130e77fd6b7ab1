// The check of status.usage against what the pods really reserved.
#pragma once

#include "operator/simulator/world.h"

namespace spark_operator::simulator {

// From now on, stored usage may never fall, nor exceed what was reserved. It may not be short either, unless it says
// that it has a gap. `may_lag` points to whether the operator's view of the pods can be out of date in this run.
void CheckUsage(World* world, const bool* may_lag);

}  // namespace spark_operator::simulator
