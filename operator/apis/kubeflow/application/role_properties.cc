// The fields of spec.driver and spec.executor that Spark has a property for.

#include "absl/strings/match.h"
#include "operator/apis/kubeflow/application/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

void SetSecrets(const Role& role, Plan& plan) {
  int index = 0;
  for (const Json& secret : Items(At(role.spec, "secrets"))) {
    const std::string field = role.Field(absl::StrCat("secrets[", index++, "]"));
    const std::string& path = Text(At(secret, "path"));
    const std::string& type = Text(At(secret, "secretType"));
    plan.conf().Set(role.Key("secrets." + Text(At(secret, "name"))), path, field);
    if (absl::EqualsIgnoreCase(type, "GCPServiceAccount")) {
      plan.conf().Set(role.VariableKey("GOOGLE_APPLICATION_CREDENTIALS"), path + "/key.json", field);
    } else if (absl::EqualsIgnoreCase(type, "HadoopDelegationToken")) {
      plan.conf().Set(role.VariableKey("HADOOP_TOKEN_FILE_LOCATION"), path + "/hadoop.token", field);
    } else if (!absl::EqualsIgnoreCase(type, "Generic")) {
      plan.warnings.push_back(
          field + ".secretType: is not GCPServiceAccount or HadoopDelegationToken, so it counts as Generic");
    }
  }
  const Json& references = At(role.spec, "envSecretKeyRefs");
  for (const auto& [variable, unused] : TextMap(references)) {
    const Json& reference = At(references, variable);
    plan.conf().Set(role.Key("secretKeyRef." + variable),
                    absl::StrCat(Text(At(reference, "name")), ":", Text(At(reference, "key"))),
                    role.Field(absl::StrCat("envSecretKeyRefs[", variable, "]")));
  }
}

// Ours come last, since a pod without them would be out of the operator's sight.
absl::Status SetLabels(const Role& role, Plan& plan) {
  spark::Conf& conf = plan.conf();
  const std::string prefix = role.Key("label.");
  InheritLabels(plan.who.labels, role.name, conf);
  CopyMap(plan.spec, role.name + ".labels", prefix, conf);
  conf.Set(prefix + kApplicationLabel, AsLabelValue(plan.who.name));
  conf.Set(prefix + kSubmissionLabel, plan.submission_id);
  conf.Set(prefix + kLaunchedLabel, "true");
  if (!role.spec.contains("template")) conf.Set(prefix + kMutatedLabel, "true");
  CopyMap(plan.spec, role.name + ".annotations", role.Key("annotation."), conf);
  // The builder checks the driver's. An executor's values may hold placeholders.
  for (const auto& [key, value] : conf.Under(prefix)) {
    if (!IsLabelKey(key) || (!IsLabelValue(value) && !value.contains("{{")))
      return conf.Error(prefix + key, "is not a valid label");
  }
  return conf.Annotations(role.Key("annotation.")).status();
}

absl::Status SetCommon(const Role& role, Plan& plan) {
  spark::Conf& conf = plan.conf();
  const std::string own = absl::StrCat("spark.", role.name, ".");
  const std::pair<const char*, std::string> fields[] = {
      {"cores", own + "cores"},
      {"memory", own + "memory"},
      {"memoryOverhead", own + "memoryOverhead"},
      {"javaOptions", own + "extraJavaOptions"},
      {"coreRequest", role.Key("request.cores")},
      {"coreLimit", role.Key("limit.cores")},
      {"serviceAccount", absl::StrCat("spark.kubernetes.authenticate.", role.name, ".serviceAccountName")},
  };
  for (const auto& [field, key] : fields) CopyField(plan.spec, absl::StrCat(role.name, ".", field), key, conf);
  conf.SetIfAbsent(own + "cores", "1");
  conf.SetIfAbsent(own + "memory", "1g");

  const std::string image = role.Key("container.image");
  CopyField(plan.spec, "image", image, conf);
  CopyField(plan.spec, role.name + ".image", image, conf);
  conf.SetIfAbsent(image, Text(At(role.container, "image")));
  if (conf.Get(image).empty()) return Invalid("spec.image: is required, unless ", role.Field("image"), " is set");

  SetSecrets(role, plan);
  CopyMap(plan.spec, role.name + ".envVars", role.VariableKey(""), conf);
  return SetLabels(role, plan);
}

}  // namespace

absl::Status SetRoleProperties(Plan& plan) {
  for (const Role* role : plan.roles()) RETURN_IF_ERROR(SetCommon(*role, plan));
  const Json& spec = plan.spec;
  spark::Conf& conf = plan.conf();
  CopyField(spec, "driver.podName", plan.driver.Key("pod.name"), conf);
  CopyField(spec, "driver.kubernetesMaster", plan.driver.Key("master"), conf);
  CopyMap(spec, "driver.serviceLabels", plan.driver.Key("service.label."), conf);
  CopyMap(spec, "driver.serviceAnnotations", plan.driver.Key("service.annotation."), conf);
  CopyField(spec, "executor.deleteOnTermination", plan.executor.Key("deleteOnTermination"), conf);
  CopyField(spec, "executor.instances", "spark.executor.instances", conf);
  ASSIGN_OR_RETURN(const bool dynamic, conf.Flag("spark.dynamicAllocation.enabled", false));
  if (!dynamic) conf.SetIfAbsent("spark.executor.instances", "1");
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
