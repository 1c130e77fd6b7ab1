// Runs the operator: connects it to the cluster, opens its ports and handles its signals.
#pragma once

#include "operator/config/config.h"
#include "operator/runtime/connection.h"

namespace spark_operator::runtime {

// Returns after SIGTERM, or when the lead is lost. An error after the start is logged, and returned with no message.
absl::Status Serve(const config::Config& config, const ClusterChoice& cluster);

}  // namespace spark_operator::runtime
