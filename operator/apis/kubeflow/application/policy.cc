// The restart policy, suspension and time to live.

#include <algorithm>

#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/apis/kubeflow/application/plan.h"
#include "operator/apis/kubeflow/application/spec_digest.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/run_policy.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

steps::RestartPolicy DecodeRestart(const Json& given) {
  using When = steps::RestartPolicy::When;
  const auto rule = [&](const char* retries, const char* interval) {
    return steps::RestartPolicy::Rule{Integer(At(given, retries)),
                                      absl::Seconds(Integer(At(given, interval)).value_or(5))};
  };
  const std::string& type = Text(At(given, "type"));
  return {.when = type == "Always"      ? When::kAlways
                  : type == "OnFailure" ? When::kOnFailure
                                        : When::kNever,
          .failure = rule("onFailureRetries", "onFailureRetryInterval"),
          .scheduling_failure = rule("onSubmissionFailureRetries", "onSubmissionFailureRetryInterval"),
          .by_tally = true};
}

absl::Duration TimeToLive(const Json& spec, const Options& options) {
  if (const std::optional<int64_t> seconds = Integer(At(spec, "timeToLiveSeconds")))
    return absl::Seconds(std::max<int64_t>(*seconds, 0));
  return options.default_time_to_live > absl::ZeroDuration() ? options.default_time_to_live : absl::InfiniteDuration();
}

}  // namespace

const ApiNames& Kubeflow::names() const { return ApplicationNames(); }

steps::Application Kubeflow::DecodePolicy(const Json& spec) const {
  const std::string scheduler = BatchSchedulerOf(spec, options_);
  const bool is_gated = !At(spec, "driver", "template", "spec", "schedulingGates").empty();
  return WithRunPolicy(
      spec, {.restart = DecodeRestart(At(spec, "restartPolicy")),
             .timeouts = {.driver_start = options_.start_timeout, .may_queue = is_gated || !scheduler.empty()},
             .retention = {.when = steps::Retention::When::kIfEnded, .time_to_live = TimeToLive(spec, options_)},
             .spec = SpecDigest(spec),
             .suspended = IsTrue(At(spec, "suspend")),
             .suspension_stops = true,
             .runs_with_its_pod = true,
             .lists_executors = true,
             .has_pod_group = options_.batch_scheduling && !scheduler.empty() && scheduler != kYunikorn,
             .wants_budget = IsTrue(At(spec, "driverPodDisruptionBudget"))});
}

std::string Kubeflow::DefaultsMap(const Json& spec) const {
  const std::string& name = Text(At(spec, "sparkConfigMap"));
  return IsDnsSubdomain(name) ? name : "";
}

}  // namespace spark_operator::apis::kubeflow
