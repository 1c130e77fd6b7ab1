#include "operator/apis/apache/application/apache.h"

#include "operator/apis/apache/application/policy.h"
#include "operator/apis/apache/application/submission.h"
#include "operator/apis/kueue.h"
#include "operator/apis/native/limits.h"
#include "operator/apis/out_of_memory.h"
#include "operator/apis/spec_size.h"
#include "operator/base/names.h"
#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

ApacheSpec DecodeOver(const Json& given, const Json& inherited) {
  if (inherited.empty()) return SpecReader::Decode<ApacheSpec>(given);
  auto spec = SpecReader::Decode<ApacheSpec>(native::Inherit(given, inherited));
  // The CRD fills in kOff, so that counts as not set.
  int64_t& millis = spec.application_tolerations.ttl_after_stop_millis;
  if (const auto seconds = Integer(At(inherited, "timeToLiveSeconds")); seconds && millis == kOff)
    millis = std::clamp<int64_t>(*seconds, 0, INT32_MAX) * 1000;
  return spec;
}

absl::Status CheckApacheLimits(const native::Policies& policies, const ApacheSpec& spec,
                               const spark::Submission& submission, const spark::DriverObjects& objects) {
  if (policies.all.empty()) return absl::OkStatus();
  native::Job job = native::JobOf(objects, submission.spark_version);
  job.driver.field = submission.driver_template.field;
  job.executor.field = submission.executor_template.field;
  job.queue_priority = spec.shared.queue_priority;
  const ExecutorCountsSpec& counts = spec.application_tolerations.instance_config;
  const std::string field = "spec.applicationTolerations.instanceConfig.";
  job.executor_counts = {{field + "initExecutors", counts.init_executors},
                         {field + "minExecutors", counts.min_executors.value.value_or(0)},
                         {field + "maxExecutors", counts.max_executors.value.value_or(0)}};
  return native::CheckLimits(policies, job);
}

class DecodedApacheSpec : public ApplicationSpec {
 public:
  DecodedApacheSpec(const Json& given, const Json& inherited, const ApiNames& names, bool isolates_executors)
      : names_(names),
        isolates_executors_(isolates_executors),
        size_check_(CheckSpecSize(given)),
        spec_(DecodeOver(given, inherited)),
        policy_(PolicyOf(spec_)) {}

  const steps::Application& policy() const override { return policy_; }
  std::string DefaultsConfigMap() const override { return ""; }

  absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who,
                                             const spark::TemplateReader& read_template) const override {
    RETURN_IF_ERROR(size_check_);
    const RetryPolicySpec& retry = spec_.shared.retry_policy;
    const std::optional<std::string>& restart = spec_.application_tolerations.restart_config.restart_policy;
    ASSIGN_OR_RETURN(
        std::vector<std::string> warnings,
        CheckOutOfMemoryPolicy(retry, restart == "OnFailure" || restart == "Always" || who.InheritsMemoryRaises()));
    ASSIGN_OR_RETURN(spark::Submission submission, SubmissionOf(who, spec_, names_, warnings));
    submission.isolates_executors |= isolates_executors_;
    submission.measures_use = spec_.shared.sizing.is_on();
    const native::Policies& policies = native::PoliciesOf(who);
    std::optional<steps::Sizing> sizing;
    if (spec_.shared.sizing.is_on()) {
      const auto room = [&](const char* role) {
        return native::RoomForMemory(policies, RoleTemplateOf(submission, role), submission.conf);
      };
      const SizingInput input = {spec_.shared, who, who.name, room("driver"), room("executor")};
      ASSIGN_OR_RETURN(sizing, ApplySizing(input, submission, warnings));
    }
    for (const char* role : {"driver", "executor"}) {
      if (who.raises == steps::MemoryRaises()) break;
      const RetryPolicySpec allowed =
          native::RetryWithinLimits(policies, retry, RoleTemplateOf(submission, role), submission.conf);
      RETURN_IF_ERROR(RaiseMemory(allowed, who.raises, role, 0, submission).status());
    }
    warnings.append_range(submission.conf.Unpin());
    ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(submission, read_template));
    RETURN_IF_ERROR(CheckApacheLimits(policies, spec_, submission, objects));
    if (sizing) RETURN_IF_ERROR(AnnotateSizing(*std::move(sizing), submission, objects.pod));
    objects.warnings.append_range(warnings);
    if (objects.allocates_dynamically && NamesKueueQueue(who.labels)) objects.advice.emplace_back(kVaryingExecutors);
    return objects;
  }

 private:
  const ApiNames& names_;
  bool isolates_executors_;
  absl::Status size_check_;
  ApacheSpec spec_;
  steps::Application policy_;
};

}  // namespace

Apache::Apache(std::string operator_name, bool isolates_executors)
    : names_{.api_version = "spark.apache.org/v1",
             .kind = "SparkApplication",
             .plural = "sparkapplications",
             .finalizer = "sparkapplications.spark.apache.org/finalizer",
             .operator_label = {kOperatorLabel, std::move(operator_name)},
             .application_label = "spark.operator/spark-app-name",
             .makes_workloads = true},
      isolates_executors_(isolates_executors) {}

std::string Apache::LaunchDigest(std::string_view spec) const {
  static const JsonFields applied_at_once = {{"applicationTolerations"},
                                             {"driverPodDisruptionBudget"},
                                             {"queuePriority"},
                                             {"retryPolicy"},
                                             {"runLimits"},
                                             {"suspend"}};
  return HexSha256(Dump(ParseJson(spec, {&applied_at_once}).value_or(Json()))).substr(0, 16);
}

std::unique_ptr<const ApplicationSpec> Apache::DecodeSpecOver(const Json& spec, const Json& inherited) const {
  return std::make_unique<DecodedApacheSpec>(spec, inherited, names_, isolates_executors_);
}

}  // namespace spark_operator::apis
