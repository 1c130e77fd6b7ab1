// The pod template on which a role's fields build: the spec's, or else the file that a property names.

#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/base/manifest_file.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::apis::kubeflow {
namespace {

// Null for a file that is out of reach. Kubeflow's operator overwrites the property, so that is no reason to fail.
absl::StatusOr<Json> ReadTemplateFile(const Role& role, const std::string& key, Plan& plan) {
  const std::string field = plan.conf().FieldOf(key);
  const absl::StatusOr<std::string> text =
      plan.read_template ? plan.read_template(std::string(absl::StripPrefix(plan.conf().Get(key), "file:")))
                         : Invalid("the operator has no templateDirectory");
  if (!text.ok()) {
    plan.warnings.push_back(
        absl::StrCat(field, ": has no effect: ", text.status().message(), "; or use ", role.Field("template")));
    return Json();
  }
  absl::StatusOr<Json> content = ReadOneObject(*text);
  if (!content.ok()) return Invalid(field, ": ", content.status().message());
  for (const char* of_a_pod : {"apiVersion", "kind", "status"}) content->erase(of_a_pod);
  DropNulls(*content);
  RETURN_IF_ERROR(schema::RequireShape(*content, schema::KubernetesType("PodTemplateSpec"), field));
  return content;
}

absl::Status ChooseTemplateOf(Role& role, Plan& plan) {
  spark::Conf& conf = plan.conf();
  const std::string key = role.Key("podTemplateFile");
  Json chosen = role.spec.pod_template;
  role.template_field = role.Field("template");
  if (!chosen.is_null() && spark::ReleaseOf(plan.spec.spark_version) == spark::Release::kBefore3)
    return Invalid(role.template_field, ": needs sparkVersion 3.0.0 or later");
  std::string container_name;
  if (conf.Has(key) && !chosen.is_null()) {
    plan.warnings.push_back(absl::StrCat(conf.FieldOf(key), ": has no effect beside ", role.template_field));
  } else if (conf.Has(key)) {
    ASSIGN_OR_RETURN(chosen, ReadTemplateFile(role, key, plan));
    if (!chosen.is_null()) role.template_field = conf.FieldOf(key);
    container_name = conf.Get(role.Key("podTemplateContainerName"));
  }
  conf.Erase(key);
  role.metadata = At(chosen, "metadata");
  role.pod = At(chosen, "spec");
  role.container = TakeSparkContainer(role.pod, role.name, container_name);
  conf.Impose(role.Key("podTemplateContainerName"), Text(At(role.container, "name")), plan.warnings);
  return absl::OkStatus();
}

}  // namespace

absl::Status ChooseTemplates(Plan& plan) {
  for (Role* role : plan.roles()) RETURN_IF_ERROR(ChooseTemplateOf(*role, plan));
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
