// The API's names, and spec.applicationTolerations.

#include "operator/apis/apache/application/apache.h"
#include "operator/apis/run_policy.h"

namespace spark_operator::apis {
namespace {

std::optional<absl::Duration> Millis(const Json& parent, std::string_view key) {
  return Integer(At(parent, key)).transform([](int64_t count) { return absl::Milliseconds(count); });
}

// Negative means for ever.
absl::Duration Lifetime(const Json& parent, std::string_view key) {
  const absl::Duration duration = Millis(parent, key).value_or(absl::InfiniteDuration());
  return duration < absl::ZeroDuration() ? absl::InfiniteDuration() : duration;
}

steps::RestartPolicy DecodeRestart(const Json& config) {
  using When = steps::RestartPolicy::When;
  steps::RestartPolicy policy;
  const std::string& when = Text(At(config, "restartPolicy"));
  if (when == "Always") policy.when = When::kAlways;
  if (when == "OnFailure") policy.when = When::kOnFailure;
  if (when == "OnInfrastructureFailure") policy.when = When::kOnInfrastructureFailure;
  policy.limit = Integer(At(config, "maxRestartAttempts")).value_or(policy.limit);
  policy.backoff = Millis(config, "restartBackoffMillis").value_or(policy.backoff);
  policy.failure = {Integer(At(config, "maxRestartOnFailure")), Millis(config, "restartBackoffMillisForFailure")};
  policy.scheduling_failure = {Integer(At(config, "maxRestartOnSchedulingFailure")),
                               Millis(config, "restartBackoffMillisForSchedulingFailure")};
  policy.reset_after = Lifetime(config, "restartCounterResetMillis");
  return policy;
}

steps::Timeouts DecodeTimeouts(const Json& config) {
  const steps::Timeouts usual;
  return {.driver_start = Millis(config, "driverStartTimeoutMillis").value_or(usual.driver_start),
          .driver_ready = Millis(config, "driverReadyTimeoutMillis").value_or(usual.driver_ready),
          .executors_start = Millis(config, "executorStartTimeoutMillis").value_or(usual.executors_start),
          .force_deletion = Millis(config, "forceTerminationGracePeriodMillis").value_or(usual.force_deletion)};
}

steps::Retention DecodeRetention(const Json& tolerations) {
  using When = steps::Retention::When;
  const std::string& when = Text(At(tolerations, "resourceRetainPolicy"));
  return {.when = when == "Always"      ? When::kAlways
                  : when == "OnFailure" ? When::kOnFailure
                                        : When::kNever,
          .keep_for = Lifetime(tolerations, "resourceRetainDurationMillis"),
          .time_to_live = Lifetime(tolerations, "ttlAfterStopMillis")};
}

}  // namespace

Apache::Apache(std::string operator_name)
    : names_{.api_version = "spark.apache.org/v1",
             .kind = "SparkApplication",
             .plural = "sparkapplications",
             .finalizer = "sparkapplications.spark.apache.org/finalizer",
             .operator_label = {kOperatorLabel, std::move(operator_name)},
             .application_label = "spark.operator/spark-app-name"} {}

steps::Application Apache::DecodePolicy(const Json& spec) const {
  const Json& tolerations = At(spec, "applicationTolerations");
  const auto executors = [&](std::string_view key) {
    return Integer(At(tolerations, "instanceConfig", key)).value_or(0);
  };
  return WithRunPolicy(spec, {.restart = DecodeRestart(At(tolerations, "restartConfig")),
                              .timeouts = DecodeTimeouts(At(tolerations, "applicationTimeoutConfig")),
                              .executors = {executors("initExecutors"), executors("minExecutors"),
                                            AllocatesDynamically(spec) ? 0 : executors("maxExecutors")},
                              .retention = DecodeRetention(tolerations),
                              .suspended = IsTrue(At(spec, "suspend")),
                              .wants_budget = IsTrue(At(spec, "driverPodDisruptionBudget"))});
}

bool Apache::AllocatesDynamically(const Json& spec) { return AsksForDynamicAllocation(spec); }

}  // namespace spark_operator::apis
