#include "operator/apis/out_of_memory.h"

#include <algorithm>
#include <cmath>

#include "absl/numeric/int128.h"
#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

absl::StatusOr<int64_t> CapOf(const OutOfMemorySpec& policy) {
  const std::optional<int64_t> cap = spark::MebibytesOf(policy.max_memory);
  if (cap.value_or(0) <= 0) return Invalid("spec.retryPolicy.outOfMemory.maxMemory: must be a size, as in 8g or 8Gi");
  return *cap;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> CheckOutOfMemoryPolicy(const RetryPolicySpec& retry, bool restarts) {
  std::vector<std::string> warnings;
  const std::optional<OutOfMemorySpec>& policy = retry.out_of_memory;
  if (!policy) return warnings;
  RETURN_IF_ERROR(CapOf(*policy).status());
  if (policy->factor <= 1) return Invalid("spec.retryPolicy.outOfMemory.factor: must be above 1");
  if (!restarts)
    warnings.emplace_back("spec.retryPolicy.outOfMemory: has no effect unless the restart policy retries a failure");
  return warnings;
}

absl::StatusOr<int64_t> RaiseMemory(const RetryPolicySpec& retry, const steps::MemoryRaises& raises,
                                    std::string_view role, int64_t limit, spark::Submission& submission) {
  const int64_t times = role == "driver" ? raises.driver : raises.executors;
  const std::optional<OutOfMemorySpec>& policy = retry.out_of_memory;
  if (times == 0 || !policy) return limit;
  spark::Conf& conf = submission.conf;
  const spark::Release release = spark::ReleaseOf(submission.spark_version);
  ASSIGN_OR_RETURN(const int64_t cap, CapOf(*policy));
  ASSIGN_OR_RETURN(const int64_t request, spark::PodMebibytes(conf, role, submission.language, release));
  const int64_t before = std::max(request, limit);
  const double wanted = std::ceil(static_cast<double>(before) * std::pow(policy->factor, times));
  const int64_t after = wanted < static_cast<double>(cap) ? static_cast<int64_t>(wanted) : cap;
  if (before == 0 || after <= before) return limit;
  const auto total = static_cast<int64_t>(absl::int128(request) * after / before);
  RETURN_IF_ERROR(spark::GrowMemory(conf, role, submission.language, release, total));
  return limit > 0 ? after : 0;
}

}  // namespace spark_operator::apis
