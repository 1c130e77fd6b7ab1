// spec.queuePriority, spec.retryPolicy and spec.runLimits, which are the same in both APIs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/dialect.h"

namespace spark_operator::apis {

inline constexpr const char* kRunPolicyFields[] = {"queuePriority", "retryPolicy", "runLimits"};

steps::Application WithRunPolicy(const Json& spec, steps::Application app);

// Returns the warnings. `restarts` is whether the API's own policy ever follows a failure with another attempt.
absl::StatusOr<std::vector<std::string>> CheckRunPolicy(const Json& spec, bool restarts);

// Gives a role the memory that its OOM kills have earned it. `limit` is the role's own in MiB, or 0 if that follows
// the request. Returns what it becomes.
absl::StatusOr<int64_t> RaiseMemory(const Json& spec, const steps::MemoryRaises& raises, std::string_view role,
                                    int64_t limit, spark::Submission& submission);

// In its sparkConf.
bool AsksForDynamicAllocation(const Json& spec);

}  // namespace spark_operator::apis
