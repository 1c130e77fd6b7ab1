#include "operator/apis/apache/application/apache.h"

#include "operator/apis/apache/application/policy.h"
#include "operator/apis/apache/application/submission.h"
#include "operator/apis/kueue.h"
#include "operator/apis/out_of_memory.h"
#include "operator/apis/spec_size.h"
#include "operator/base/names.h"
#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

class DecodedApacheSpec : public ApplicationSpec {
 public:
  DecodedApacheSpec(const Json& given, const ApiNames& names, bool isolates_executors)
      : names_(names),
        isolates_executors_(isolates_executors),
        size_check_(CheckSpecSize(given)),
        spec_(SpecReader::Decode<ApacheSpec>(given)),
        policy_(PolicyOf(spec_)) {}

  const steps::Application& policy() const override { return policy_; }
  std::string DefaultsConfigMap() const override { return ""; }

  absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who,
                                             const spark::TemplateReader& read_template) const override {
    RETURN_IF_ERROR(size_check_);
    const RetryPolicySpec& retry = spec_.shared.retry_policy;
    const std::optional<std::string>& restart = spec_.application_tolerations.restart_config.restart_policy;
    ASSIGN_OR_RETURN(std::vector<std::string> warnings,
                     CheckOutOfMemoryPolicy(retry, restart == "OnFailure" || restart == "Always"));
    ASSIGN_OR_RETURN(spark::Submission submission, SubmissionOf(who, spec_, names_, warnings));
    submission.isolates_executors |= isolates_executors_;
    for (const char* role : {"driver", "executor"})
      RETURN_IF_ERROR(RaiseMemory(retry, who.raises, role, 0, submission).status());
    ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(submission, read_template));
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

std::unique_ptr<const ApplicationSpec> Apache::DecodeSpec(const Json& spec) const {
  return std::make_unique<DecodedApacheSpec>(spec, names_, isolates_executors_);
}

}  // namespace spark_operator::apis
