// spec.retryPolicy.outOfMemory: more memory for the role that was OOM-killed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/apis/shared_spec.h"

namespace spark_operator::apis {

// Returns the warnings. `restarts` is whether the API's own policy ever follows a failure with another attempt.
absl::StatusOr<std::vector<std::string>> CheckOutOfMemoryPolicy(const RetryPolicySpec& retry, bool restarts);

// Multiplies a role's memory by the factor, once for each of its OOM kills. `limit` is the role's memory limit in MiB,
// or 0 if that follows the request. Returns the new limit.
absl::StatusOr<int64_t> RaiseMemory(const RetryPolicySpec& retry, const steps::MemoryRaises& raises,
                                    std::string_view role, int64_t limit, spark::Submission& submission);

}  // namespace spark_operator::apis
