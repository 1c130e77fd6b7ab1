#include "operator/apis/kubeflow/driver/build.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/apis/out_of_memory.h"
#include "operator/apis/sizing.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr absl::Status (*kParts[])(Plan&) = {SetApplicationProperties,
                                             ChooseTemplates,
                                             ApplyPolicyProperties,
                                             SetRoleProperties,
                                             EditPods,
                                             SizeRoles,
                                             RaiseMemoryOfRoles,
                                             MountVolumes,
                                             AddMonitoring,
                                             ApplyPolicyTemplates,
                                             ExposeDriver,
                                             Schedule,
                                             CheckKueueSizes,
                                             OrderExecutorVariables,
                                             KeepExecutorEdits};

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
          .forbids_escalation = false,
          .gates_executors = who.gates_executors,
          .measures_use = spec.shared.sizing.is_on()};
}

void PrepareExecutors(Plan& plan) {
  Role& role = plan.executor;
  const ApiNames& names = ApplicationNames();
  role.metadata["ownerReferences"].push_back(spark::Fields(
      {{"apiVersion", names.api_version}, {"kind", names.kind}, {"name", plan.who.name}, {"uid", plan.who.uid}}));
  if (!role.memory_limit.empty()) role.metadata["annotations"][kMemoryLimitAnnotation] = role.memory_limit;
  // Spark moves its container to the end.
  if (!role.sidecars.empty())
    role.metadata["annotations"].emplace("kubectl.kubernetes.io/default-container", At(role.container, "name"));
}

spark::PodTemplate TemplateOf(const Role& role) {
  return {{{"metadata", role.metadata}, {"spec", role.WholePod()}}, role.template_field};
}

// As the webhook appends them. The API server warns of a name that is there twice, so an earlier definition goes,
// unless a value refers to that name, as in PATH=$(PATH):/bin.
void AppendVariables(const std::vector<Json>& added, std::vector<Json>& variables) {
  std::set<std::string> referred_to;
  const auto note = [&](const Json& variable) {
    for (std::string& name : ReferencesIn(Text(At(variable, "value")))) referred_to.insert(std::move(name));
  };
  std::ranges::for_each(variables, note);
  for (const Json& variable : added) {
    note(variable);
    const std::string& name = Text(At(variable, "name"));
    if (!referred_to.contains(name))
      std::erase_if(variables, [&](const Json& other) { return Text(At(other, "name")) == name; });
    variables.push_back(variable);
  }
}

void FinishDriver(const Plan& plan, Json& pod) {
  auto& containers = pod["spec"]["containers"].get_ref<Json::array_t&>();
  std::ranges::rotate(containers, containers.end() - 1);
  Json& own = containers.front();
  AppendVariables(plan.driver.variables, own["env"].get_ref<Json::array_t&>());
  if (const std::optional<GpuSpec>& gpu = plan.driver.spec.gpu; gpu && gpu->quantity > 0 && !gpu->name.empty())
    own["resources"]["limits"][gpu->name] = absl::StrCat(gpu->quantity);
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

absl::StatusOr<spark::DriverObjects> BuildPlan(Plan plan) {
  plan.submission.isolates_executors = plan.options.isolates_executors;
  for (const auto add : kParts) RETURN_IF_ERROR(add(plan));
  plan.warnings.append_range(plan.conf().Unpin());
  PrepareExecutors(plan);
  plan.submission.driver_template = TemplateOf(plan.driver);
  plan.submission.executor_template = TemplateOf(plan.executor);

  ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(plan.submission, plan.read_template));
  FinishDriver(plan, objects.pod);
  RETURN_IF_ERROR(CheckPolicyLimits(plan, objects));
  if (plan.sizing) RETURN_IF_ERROR(AnnotateSizing(*plan.sizing, plan.submission, objects.pod));
  std::erase_if(objects.warnings, [&](const std::string& warning) { return IsRedundant(warning, plan.spec); });
  objects.warnings.append_range(plan.warnings);
  objects.companions.append_range(plan.objects);
  objects.ui_service = Text(At(plan.ui, "webUIServiceName"));
  objects.must_fit = std::move(plan.must_fit);
  return objects;
}

// The properties of spark-defaults.conf that sparkConf could have too.
StringMap AllowedDefaults(const AttemptIdentity& who, std::vector<std::string>& warnings) {
  const absl::StatusOr<StringMap> all = who.defaults.ok() ? ReadProperties(*who.defaults) : who.defaults.status();
  if (!all.ok()) {
    warnings.push_back(absl::StrCat(
        "spec.sparkConfigMap: ", who.defaults.ok() ? "spark-defaults.conf is left out: " : "", all.status().message()));
    return {};
  }
  StringMap allowed;
  for (const auto& [key, value] : *all) {
    if (const std::string_view why = WhyRefused(key); !why.empty()) {
      warnings.push_back(absl::StrCat(FieldOfDefault(key), ": is left out, since it ", why));
    } else if (key.starts_with("spark.")) {
      allowed[key] = absl::StripAsciiWhitespace(value);
    }
  }
  return allowed;
}

// Kubeflow's operator never reads spark-defaults.conf, so nothing in it may fail a job. Takes out the property that
// `error` names, or else all that are left, and returns the warning.
std::string LeaveOutDefaults(const absl::Status& error, bool may_take_one, StringMap& defaults) {
  for (const auto& [key, value] : defaults) {
    std::string_view problem = error.message();
    if (!may_take_one || !absl::ConsumePrefix(&problem, FieldOfDefault(key) + ": ")) continue;
    std::string warning = absl::StrCat(FieldOfDefault(key), ": is left out: ", problem);
    defaults.erase(std::string(key));
    return warning;
  }
  defaults.clear();
  return absl::StrCat("spec.sparkConfigMap: spark-defaults.conf is left out, since with it ", error.message());
}

}  // namespace

absl::StatusOr<spark::DriverObjects> BuildAttempt(const AttemptIdentity& who, const KubeflowSpec& spec,
                                                  const std::string& digest, std::vector<std::string> warnings,
                                                  const Options& options, const spark::TemplateReader& read_template) {
  constexpr int kMostLeftOut = 10;  // Each costs a build.
  const RestartPolicySpec& restart = spec.restart_policy;
  const bool restarts = restart.type == "Always" || (restart.type == "OnFailure" && restart.on_failure_retries > 0);
  ASSIGN_OR_RETURN(const std::vector<std::string> about_retries,
                   CheckOutOfMemoryPolicy(spec.shared.retry_policy, restarts || who.InheritsMemoryRaises()));
  warnings.append_range(about_retries);
  StringMap defaults = AllowedDefaults(who, warnings);
  for (int left_out = 0;; ++left_out) {
    absl::StatusOr<spark::DriverObjects> objects =
        BuildPlan({.who = who,
                   .spec = spec,
                   .options = options,
                   .read_template = read_template,
                   .defaults = defaults,
                   .submission_id = SubmissionId{who.attempt, digest}.Format(who.uid),
                   .submission = NamedSubmission(who, spec),
                   .driver = {.name = "driver", .spec = spec.driver},
                   .executor = {.name = "executor", .spec = spec.executor},
                   .warnings = warnings});
    if (objects.ok()) {
      // Both roles may draw the same one.
      std::set<std::string> seen;
      std::erase_if(objects->warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
    }
    if (objects.ok() || defaults.empty()) return objects;
    warnings.push_back(LeaveOutDefaults(objects.status(), left_out < kMostLeftOut, defaults));
  }
}

}  // namespace spark_operator::apis::kubeflow
