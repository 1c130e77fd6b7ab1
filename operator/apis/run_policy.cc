#include "operator/apis/run_policy.h"

#include <algorithm>
#include <cmath>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

constexpr double kUsualFactor = 1.5;

const Json& MemoryPolicy(const Json& spec) { return At(spec, "retryPolicy", "outOfMemory"); }

double FactorOf(const Json& policy) {
  return At(policy, "factor").is_number() ? At(policy, "factor").get<double>() : kUsualFactor;
}

absl::StatusOr<int64_t> CapOf(const Json& policy) {
  const std::optional<int64_t> cap = spark::MebibytesOf(Text(At(policy, "maxMemory")));
  if (cap.value_or(0) <= 0) return Invalid("spec.retryPolicy.outOfMemory.maxMemory: must be a size, as in 8g or 8Gi");
  return *cap;
}

}  // namespace

steps::Application WithRunPolicy(const Json& spec, steps::Application app) {
  app.priority = std::clamp<int64_t>(Integer(At(spec, "queuePriority")).value_or(0), INT32_MIN, INT32_MAX);
  const Json& retry = At(spec, "retryPolicy");
  app.retry = {.disruptions = Integer(At(retry, "disruptionRetries")), .raises_memory = MemoryPolicy(spec).is_object()};
  for (const Json& code : Items(At(retry, "finalExitCodes"))) {
    if (Integer(code)) app.retry.final_exit_codes.push_back(*Integer(code));
  }
  const Json& limits = At(spec, "runLimits");
  if (const int64_t seconds = Integer(At(limits, "deadlineSeconds")).value_or(0); seconds > 0)
    app.limits.deadline = absl::Seconds(seconds);
  app.limits.executor_failures = Integer(At(limits, "maxExecutorFailures"));
  return app;
}

absl::StatusOr<std::vector<std::string>> CheckRunPolicy(const Json& spec, bool restarts) {
  std::vector<std::string> warnings;
  const Json& policy = MemoryPolicy(spec);
  if (!policy.is_object()) return warnings;
  RETURN_IF_ERROR(CapOf(policy).status());
  if (FactorOf(policy) <= 1) return Invalid("spec.retryPolicy.outOfMemory.factor: must be above 1");
  if (!restarts)
    warnings.emplace_back("spec.retryPolicy.outOfMemory: has no effect unless the restart policy retries a failure");
  return warnings;
}

absl::StatusOr<int64_t> RaiseMemory(const Json& spec, const steps::MemoryRaises& raises, std::string_view role,
                                    int64_t limit, spark::Submission& submission) {
  const int64_t times = role == "driver" ? raises.driver : raises.executors;
  const Json& policy = MemoryPolicy(spec);
  if (times == 0 || !policy.is_object()) return limit;
  spark::Conf& conf = submission.conf;
  const spark::Release release = spark::ReleaseOf(submission.spark_version);
  ASSIGN_OR_RETURN(const int64_t cap, CapOf(policy));
  ASSIGN_OR_RETURN(const int64_t request, spark::PodMebibytes(conf, role, submission.language, release));
  const int64_t before = std::max(request, limit);
  const double wanted = std::ceil(static_cast<double>(before) * std::pow(FactorOf(policy), times));
  const int64_t after = wanted < static_cast<double>(cap) ? static_cast<int64_t>(wanted) : cap;
  if (before == 0 || after <= before) return limit;
  const auto total = static_cast<int64_t>(absl::int128(request) * after / before);
  RETURN_IF_ERROR(spark::GrowMemory(conf, role, submission.language, release, total));
  return limit > 0 ? after : 0;
}

bool AsksForDynamicAllocation(const Json& spec) {
  const std::string& property = Text(At(spec, "sparkConf", "spark.dynamicAllocation.enabled"));
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(property), "true");
}

}  // namespace spark_operator::apis
