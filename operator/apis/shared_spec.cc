#include "operator/apis/shared_spec.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace spark_operator::apis {

void OutOfMemorySpec::Read(SpecReader& in) {
  in("factor", factor);
  in("maxMemory", max_memory);
}

void RetryPolicySpec::Read(SpecReader& in) {
  in("disruptionRetries", disruption_retries);
  in("finalExitCodes", final_exit_codes);
  in("lostNodeSeconds", lost_node_seconds);
  in("outOfMemory", out_of_memory);
}

void RunLimitsSpec::Read(SpecReader& in) {
  in("deadlineSeconds", deadline_seconds);
  in("maxExecutorFailures", max_executor_failures);
}

void SizingSpec::Read(SpecReader& in) {
  // YAML reads an Off without quotes as false, which the CRD therefore accepts too.
  Json given;
  in("mode", given);
  if (given.is_string()) mode = Text(given);
  in("key", key);
  in("minMemory", min_memory);
  in("maxMemory", max_memory);
}

void RunPolicySpec::Read(SpecReader& in) {
  in("queuePriority", queue_priority);
  in("retryPolicy", retry_policy);
  in("runLimits", run_limits);
  in("sizing", sizing);
}

void SharedSpec::Read(SpecReader& in) {
  RunPolicySpec::Read(in);
  in("driverPodDisruptionBudget", driver_pod_disruption_budget);
}

steps::Application WithSharedFields(const SharedSpec& spec, steps::Application app) {
  app.priority = std::clamp<int64_t>(spec.queue_priority, INT32_MIN, INT32_MAX);
  app.retry = {.disruptions = spec.retry_policy.disruption_retries,
               .final_exit_codes = spec.retry_policy.final_exit_codes,
               .raises_memory = spec.retry_policy.out_of_memory.has_value()};
  if (const auto seconds = spec.retry_policy.lost_node_seconds) app.retry.lost_node = absl::Seconds(*seconds);
  if (spec.run_limits.deadline_seconds > 0) app.limits.deadline = absl::Seconds(spec.run_limits.deadline_seconds);
  app.limits.executor_failures = spec.run_limits.max_executor_failures;
  app.wants_budget = spec.driver_pod_disruption_budget;
  return app;
}

bool EnablesDynamicAllocation(const StringMap& spark_conf) {
  const std::string& property = Lookup(spark_conf, "spark.dynamicAllocation.enabled");
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(property), "true");
}

}  // namespace spark_operator::apis
