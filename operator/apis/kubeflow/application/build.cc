// From a spec to an attempt's objects: the plan, Spark's builder, and the edits that must come after it.

#include <algorithm>

#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/apis/kubeflow/application/plan.h"
#include "operator/apis/kubeflow/application/spec_digest.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/embedded.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/run_policy.h"
#include "operator/apis/spec_size.h"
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

Role RoleFromTemplate(const Json& spec, const std::string& name) {
  const Json& given = At(spec, name, "template");
  Role role = {.name = name, .spec = At(spec, name), .metadata = At(given, "metadata"), .pod = At(given, "spec")};
  role.container = TakeSparkContainer(role.pod, name);
  return role;
}

// Neither follows the spec, so that an edit cannot hide what an attempt has left.
spark::Submission NamedSubmission(const AttemptIdentity& who, const Json& spec) {
  const std::string digest = HexSha256(absl::StrCat(who.uid, "/", who.attempt));
  return {.ns = who.ns,
          .app_id = "spark-" + digest.substr(0, 32),
          .name_stem = absl::StrCat(who.name, "-", digest.substr(0, 16)),
          .owner_uid = who.uid,
          .spark_version = Text(At(spec, "sparkVersion")),
          .spark_version_field = "spec.sparkVersion",
          .forbids_escalation = false};
}

absl::Status CheckTemplatesFit(const Plan& plan) {
  if (spark::ReleaseOf(plan.submission.spark_version) != spark::Release::kBefore3) return absl::OkStatus();
  for (const Role* role : {&plan.driver, &plan.executor}) {
    if (role->spec.contains("template")) return Invalid(role->Field("template"), ": needs sparkVersion 3.0.0 or later");
  }
  return absl::OkStatus();
}

void PrepareExecutors(Plan& plan) {
  Role& role = plan.executor;
  for (const Json& variable : role.variables) {
    role.container["env"].push_back(variable);
    // Spark's own come after the template's, and only a property can replace one of them.
    const std::string& name = Text(At(variable, "name"));
    const bool is_sparks = name == "SPARK_CONF_DIR" || name == "SPARK_USER" || name == "HADOOP_CONF_DIR";
    if (variable.contains("value") && (is_sparks || plan.conf().Has(role.VariableKey(name))))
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
    // One that refers to its earlier self needs that to stay.
    const std::string& name = Text(At(variable, "name"));
    if (!Text(At(variable, "value")).contains(absl::StrCat("$(", name, ")")))
      std::erase_if(variables, [&](const Json& other) { return Text(At(other, "name")) == name; });
    variables.push_back(variable);
  }
  if (!plan.driver.memory_limit.empty()) own["resources"]["limits"]["memory"] = plan.driver.memory_limit;
  // Without a class, Spark looks for one in the jar's manifest.
  if (plan.submission.main_class.empty() && own.contains("args")) {
    auto& words = own["args"].get_ref<Json::array_t&>();
    const auto flag = std::ranges::find(words, Json("--class"));
    if (words.end() - flag >= 2) words.erase(flag, flag + 2);
  }
  pod["metadata"]["annotations"][kSpecAnnotation] = SubmissionId::Parse(plan.submission_id)->spec;
  pod["metadata"]["annotations"][kUiAnnotation] = Dump(plan.ui);
}

// The builder sees the executors' fields only inside their template, and has no use for Python 3's being named.
bool IsNoise(const std::string& warning, const Json& spec) {
  return warning.starts_with("spec.executor.template") ||
         (warning.starts_with("spec.pythonVersion") && Text(At(spec, "pythonVersion")) == "3");
}

}  // namespace

absl::StatusOr<spark::DriverObjects> Kubeflow::Build(const AttemptIdentity& who, const Json& given,
                                                     const spark::TemplateReader& read_template) const {
  RETURN_IF_ERROR(CheckSpecSize(given));
  Json spec = given;
  DropNulls(spec);
  ASSIGN_OR_RETURN(std::vector<std::string> warnings, CheckEmbedded(spec));
  const Json& restart = At(spec, "restartPolicy");
  const bool restarts = At(restart, "type") == "Always" ||
                        (At(restart, "type") == "OnFailure" && Integer(At(restart, "onFailureRetries")) > 0);
  ASSIGN_OR_RETURN(const std::vector<std::string> about_retries, CheckRunPolicy(spec, restarts));
  warnings.append_range(about_retries);
  Plan plan = {.who = who,
               .spec = spec,
               .options = options_,
               .submission_id = SubmissionId{who.attempt, SpecDigest(given)}.Format(who.uid),
               .submission = NamedSubmission(who, spec),
               .driver = RoleFromTemplate(spec, "driver"),
               .executor = RoleFromTemplate(spec, "executor"),
               .warnings = std::move(warnings)};
  RETURN_IF_ERROR(CheckTemplatesFit(plan));
  for (const auto add : kParts) RETURN_IF_ERROR(add(plan));
  PrepareExecutors(plan);
  plan.submission.driver_template = TemplateOf(plan.driver, plan.conf());
  plan.submission.executor_template = TemplateOf(plan.executor, plan.conf());

  ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(plan.submission, read_template));
  FinishDriver(plan, objects.pod);
  std::erase_if(objects.warnings, [&](const std::string& warning) { return IsNoise(warning, spec); });
  objects.warnings.append_range(plan.warnings);
  objects.companions.append_range(plan.objects);
  objects.ui_service = Text(At(plan.ui, "webUIServiceName"));
  objects.must_fit = std::move(plan.must_fit);
  return objects;
}

class Kubeflow::Decoded : public ApplicationSpec {
 public:
  Decoded(const Kubeflow& dialect, const Json& spec)
      : dialect_(dialect), spec_(spec), policy_(dialect.DecodePolicy(spec)) {}

  const steps::Application& policy() const override { return policy_; }
  std::string DefaultsConfigMap() const override { return dialect_.DefaultsMap(spec_); }
  absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who,
                                             const spark::TemplateReader& read_template) const override {
    return dialect_.Build(who, spec_, read_template);
  }

 private:
  const Kubeflow& dialect_;
  Json spec_;
  steps::Application policy_;
};

std::unique_ptr<const ApplicationSpec> Kubeflow::DecodeSpec(const Json& spec) const {
  return std::make_unique<Decoded>(*this, spec);
}

}  // namespace spark_operator::apis::kubeflow
