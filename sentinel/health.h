// Whether the operator is well, and which resources exist only to probe that.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace spark_operator::sentinel {

inline constexpr std::string_view kLabel = "spark.operator/sentinel";

// A sentinel resource gets no children and no status.
bool IsSentinel(std::string_view label_value);

// Fails only where a restart could help. An unreachable API server is no such case: its requests
// time out and reconciles end. One that never ends is.
absl::Status Liveness(absl::Time oldest_reconcile_began, absl::Time now);

}  // namespace spark_operator::sentinel
