#include "operator/apis/kubeflow/application/policy.h"

#include <algorithm>

#include "operator/apis/kubeflow/application/airflow.h"
#include "operator/apis/kubeflow/driver/plan.h"

namespace spark_operator::apis::kubeflow {
namespace {

steps::RestartPolicy RestartPolicyOf(const RestartPolicySpec& given) {
  using When = steps::RestartPolicy::When;
  const std::string& type = given.type;
  return {.when = type == "Always"      ? When::kAlways
                  : type == "OnFailure" ? When::kOnFailure
                                        : When::kNever,
          .counting = steps::TotalRestarts{
              .failure = {given.on_failure_retries, absl::Seconds(given.on_failure_retry_interval)},
              .scheduling_failure = {given.on_submission_failure_retries,
                                     absl::Seconds(given.on_submission_failure_retry_interval)}}};
}

absl::Duration TimeToLive(const KubeflowSpec& spec, const Options& options) {
  if (const std::optional<int64_t> seconds = spec.time_to_live_seconds)
    return absl::Seconds(std::max<int64_t>(*seconds, 0));
  return options.default_time_to_live > absl::ZeroDuration() ? options.default_time_to_live : absl::InfiniteDuration();
}

}  // namespace

steps::Application PolicyOf(const KubeflowSpec& spec, std::string digest, const Options& options) {
  const std::string scheduler = BatchSchedulerOf(spec, options);
  const bool is_gated = !At(spec.driver.pod_template, "spec", "schedulingGates").empty();
  return WithSharedFields(
      spec.shared, {.restart = RestartPolicyOf(spec.restart_policy),
                    .timeouts = {.driver_start = options.start_timeout, .may_queue = is_gated || !scheduler.empty()},
                    .running_when = steps::DriverPodRuns{},
                    .retention = {.when = steps::Retention::When::kIfEnded, .time_to_live = TimeToLive(spec, options)},
                    .on_edit = steps::OnEdit::kRerun,
                    .spec_digest = std::move(digest),
                    .on_suspend = steps::OnSuspend::kStopAttempt,
                    .suspended = spec.suspend,
                    .executor_report = steps::ExecutorReport::kListEach,
                    .has_pod_group = options.batch_scheduling && !scheduler.empty() && scheduler != kYunikorn,
                    .task_try = AirflowTry(spec.driver.labels, options)});
}

}  // namespace spark_operator::apis::kubeflow
