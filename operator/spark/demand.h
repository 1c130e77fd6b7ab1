// What an application takes of a cluster when it starts.
#pragma once

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

// The requests of the finished driver and of its initial executors. An executor's property that cannot be read is left
// for the driver to complain of, and counts as nothing.
Amounts InitialRequests(const Draft& draft);

}  // namespace spark_operator::spark
