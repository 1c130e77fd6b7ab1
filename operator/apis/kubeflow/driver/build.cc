#include "operator/apis/kubeflow/driver/build.h"

#include <algorithm>

#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/out_of_memory.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr absl::Status (*kParts[])(Plan&) = {SetApplicationProperties,
                                             SetRoleProperties,
                                             EditPods,
                                             RaiseMemoryOfRoles,
                                             MountVolumes,
                                             AddMonitoring,
                                             ExposeDriver,
                                             Schedule};

Role RoleFromTemplate(const RoleSpec& spec, const std::string& name) {
  const Json& given = spec.pod_template;
  Role role = {.name = name, .spec = spec, .metadata = At(given, "metadata"), .pod = At(given, "spec")};
  role.container = TakeSparkContainer(role.pod, name);
  return role;
}

// The id and the names do not depend on the spec, so an attempt's objects are still found after an edit.
spark::Submission NamedSubmission(const AttemptIdentity& who, const KubeflowSpec& spec) {
  const std::string digest = HexSha256(absl::StrCat(who.uid, "/", who.attempt));
  return {.ns = who.ns,
          .app_id = "spark-" + digest.substr(0, 32),
          .name_stem = absl::StrCat(who.name, "-", digest.substr(0, 16)),
          .owner_uid = who.uid,
          .spark_version = spec.spark_version,
          .spark_version_field = "spec.sparkVersion",
          .variables = who.Variables(),
          .forbids_escalation = false};
}

absl::Status CheckTemplatesFit(const Plan& plan) {
  if (spark::ReleaseOf(plan.submission.spark_version) != spark::Release::kBefore3) return absl::OkStatus();
  for (const Role* role : {&plan.driver, &plan.executor}) {
    if (!role->spec.pod_template.is_null())
      return Invalid(role->Field("template"), ": needs sparkVersion 3.0.0 or later");
  }
  return absl::OkStatus();
}

void PrepareExecutors(Plan& plan) {
  Role& role = plan.executor;
  for (const Json& variable : role.variables) {
    role.container["env"].push_back(variable);
    // Spark sets its variables after the template's, so only a property can override one of them.
    const std::string& name = Text(At(variable, "name"));
    const bool is_set_by_spark = name == "SPARK_CONF_DIR" || name == "SPARK_USER" || name == "HADOOP_CONF_DIR";
    if (variable.contains("value") && (is_set_by_spark || plan.conf().Has(role.VariableKey(name))))
      plan.conf().Set(role.VariableKey(name), Text(At(variable, "value")));
  }
  const ApiNames& names = ApplicationNames();
  role.metadata["ownerReferences"].push_back(spark::Fields(
      {{"apiVersion", names.api_version}, {"kind", names.kind}, {"name", plan.who.name}, {"uid", plan.who.uid}}));
  if (!role.memory_limit.empty()) role.metadata["annotations"][kMemoryLimitAnnotation] = role.memory_limit;
  // Spark moves its container to the end.
  if (!role.sidecars.empty())
    role.metadata["annotations"].emplace("kubectl.kubernetes.io/default-container", At(role.container, "name"));
}

spark::PodTemplate TemplateOf(const Role& role, spark::Conf& conf) {
  conf.Set(role.Key("podTemplateContainerName"), Text(At(role.container, "name")));
  return {{{"metadata", role.metadata}, {"spec", role.WholePod()}}, role.Field("template")};
}

void FinishDriver(const Plan& plan, Json& pod) {
  auto& containers = pod["spec"]["containers"].get_ref<Json::array_t&>();
  std::ranges::rotate(containers, containers.end() - 1);
  Json& own = containers.front();
  auto& variables = own["env"].get_ref<Json::array_t&>();
  for (const Json& variable : plan.driver.variables) {
    // A variable such as PATH=$(PATH):/bin needs its earlier definition to stay.
    const std::string& name = Text(At(variable, "name"));
    if (!Text(At(variable, "value")).contains(absl::StrCat("$(", name, ")")))
      std::erase_if(variables, [&](const Json& other) { return Text(At(other, "name")) == name; });
    variables.push_back(variable);
  }
  if (!plan.driver.memory_limit.empty()) own["resources"]["limits"]["memory"] = plan.driver.memory_limit;
  pod["metadata"]["annotations"][kSpecAnnotation] = SubmissionId::Parse(plan.submission_id)->spec;
  pod["metadata"]["annotations"][kUiAnnotation] = Dump(plan.ui);
}

// Warnings of Spark's builder that are dropped. CheckEmbedded reports the executors' fields under their own names, and
// pythonVersion 3 is what every manifest says.
bool IsRedundant(const std::string& warning, const KubeflowSpec& spec) {
  return warning.starts_with("spec.executor.template") ||
         (warning.starts_with("spec.pythonVersion") && spec.python_version == "3");
}

}  // namespace

absl::StatusOr<spark::DriverObjects> BuildAttempt(const AttemptIdentity& who, const KubeflowSpec& spec,
                                                  const std::string& digest, std::vector<std::string> warnings,
                                                  const Options& options, const spark::TemplateReader& read_template) {
  const RestartPolicySpec& restart = spec.restart_policy;
  const bool restarts = restart.type == "Always" || (restart.type == "OnFailure" && restart.on_failure_retries > 0);
  ASSIGN_OR_RETURN(const std::vector<std::string> about_retries,
                   CheckOutOfMemoryPolicy(spec.shared.retry_policy, restarts));
  warnings.append_range(about_retries);
  Plan plan = {.who = who,
               .spec = spec,
               .options = options,
               .submission_id = SubmissionId{who.attempt, digest}.Format(who.uid),
               .submission = NamedSubmission(who, spec),
               .driver = RoleFromTemplate(spec.driver, "driver"),
               .executor = RoleFromTemplate(spec.executor, "executor"),
               .warnings = std::move(warnings)};
  RETURN_IF_ERROR(CheckTemplatesFit(plan));
  for (const auto add : kParts) RETURN_IF_ERROR(add(plan));
  PrepareExecutors(plan);
  plan.submission.driver_template = TemplateOf(plan.driver, plan.conf());
  plan.submission.executor_template = TemplateOf(plan.executor, plan.conf());

  ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(plan.submission, read_template));
  FinishDriver(plan, objects.pod);
  std::erase_if(objects.warnings, [&](const std::string& warning) { return IsRedundant(warning, spec); });
  objects.warnings.append_range(plan.warnings);
  objects.companions.append_range(plan.objects);
  objects.ui_service = Text(At(plan.ui, "webUIServiceName"));
  objects.must_fit = std::move(plan.must_fit);
  return objects;
}

}  // namespace spark_operator::apis::kubeflow
