#include "operator/apis/apache/application/policy.h"

namespace spark_operator::apis {
namespace {

std::optional<absl::Duration> Millis(std::optional<int64_t> millis) {
  return millis.transform([](int64_t count) { return absl::Milliseconds(count); });
}

// Negative means for ever.
absl::Duration Lifetime(int64_t millis) { return millis < 0 ? absl::InfiniteDuration() : absl::Milliseconds(millis); }

steps::RestartPolicy RestartPolicyOf(const RestartConfigSpec& config) {
  using When = steps::RestartPolicy::When;
  steps::RestartPolicy policy;
  const std::optional<std::string>& when = config.restart_policy;
  if (when == "Always") policy.when = When::kAlways;
  if (when == "OnFailure") policy.when = When::kOnFailure;
  if (when == "OnInfrastructureFailure") policy.when = When::kOnInfrastructureFailure;
  const steps::ConsecutiveRestarts defaults;
  policy.counting = steps::ConsecutiveRestarts{
      .limit = config.max_restart_attempts.value_or(defaults.limit),
      .backoff = Millis(config.restart_backoff_millis).value_or(defaults.backoff),
      .failure = {config.max_restart_on_failure, Millis(config.restart_backoff_millis_for_failure)},
      .scheduling_failure = {config.max_restart_on_scheduling_failure,
                             Millis(config.restart_backoff_millis_for_scheduling_failure)},
      .reset_after = Lifetime(config.restart_counter_reset_millis)};
  return policy;
}

steps::Timeouts TimeoutsOf(const TimeoutConfigSpec& config) {
  const steps::Timeouts defaults;
  return {.driver_start = Millis(config.driver_start_timeout_millis).value_or(defaults.driver_start),
          .driver_ready = Millis(config.driver_ready_timeout_millis).value_or(defaults.driver_ready),
          .executors_start = Millis(config.executor_start_timeout_millis).value_or(defaults.executors_start),
          .force_deletion = Millis(config.force_termination_grace_period_millis).value_or(defaults.force_deletion)};
}

steps::Retention RetentionOf(const TolerationsSpec& tolerations) {
  using When = steps::Retention::When;
  const std::optional<std::string>& when = tolerations.resource_retain_policy;
  return {.when = when == "Always"      ? When::kAlways
                  : when == "OnFailure" ? When::kOnFailure
                                        : When::kNever,
          .keep_for = Lifetime(tolerations.resource_retain_duration_millis.value.value_or(kOff)),
          .time_to_live = Lifetime(tolerations.ttl_after_stop_millis)};
}

}  // namespace

steps::Application PolicyOf(const ApacheSpec& spec) {
  const TolerationsSpec& tolerations = spec.application_tolerations;
  const ExecutorCountsSpec& counts = tolerations.instance_config;
  const int64_t full = EnablesDynamicAllocation(spec.spark_conf) ? 0 : counts.max_executors.value.value_or(0);
  return WithSharedFields(
      spec.shared,
      {.restart = RestartPolicyOf(tolerations.restart_config),
       .timeouts = TimeoutsOf(tolerations.application_timeout_config),
       .running_when = steps::ExecutorThresholds{counts.init_executors, counts.min_executors.value.value_or(0), full},
       .retention = RetentionOf(tolerations),
       .suspended = spec.suspend});
}

}  // namespace spark_operator::apis
