// The fields of spec.driver and spec.executor that Kubeflow's webhook applies to a pod, volumes aside.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"

namespace spark_operator::apis::kubeflow {
namespace {

void Append(const Json& items, const char* key, Json& to) {
  for (const Json& item : Items(items)) to[key].push_back(item);
}

void Overwrite(const Json& value, const char* key, Json& to) {
  if (!value.is_null()) to[key] = value;
}

// A container that the template already has is left as it is there.
absl::StatusOr<std::vector<Json>> NewContainers(const Role& role, const Json& wanted, const char* field,
                                                const Json& present) {
  std::vector<Json> known = Items(present);
  int index = 0;
  for (const Json& container : Items(wanted)) {
    const auto same_name = std::ranges::find(known, Text(At(container, "name")),
                                             [](const Json& other) { return Text(At(other, "name")); });
    const std::string place = role.Field(absl::StrCat(field, "[", index++, "].name"));
    if (!IsDnsLabel(Text(At(container, "name")))) return Invalid(place, ": is not a valid name");
    if (same_name == known.end()) {
      known.push_back(container);
    } else if (At(*same_name, "image") != At(container, "image")) {
      return Invalid(place, ": is another container's name");
    }
  }
  known.erase(known.begin(), known.begin() + std::ssize(Items(present)));
  return known;
}

absl::Status SetMemoryLimit(Role& role, Plan& plan) {
  const std::string& text = role.spec.memory_limit;
  if (text.empty()) return absl::OkStatus();
  const std::string field = role.Field("memoryLimit");
  // As a quantity, 512m would be half a byte.
  const absl::StatusOr<int64_t> jvm = spark::Conf({{"", text}}, "").Mebibytes("", 0);
  const bool is_jvm = jvm.ok() && absl::ascii_isalpha(text.back());
  role.memory_limit = !is_jvm ? text : *jvm % 1024 == 0 ? absl::StrCat(*jvm / 1024, "Gi") : absl::StrCat(*jvm, "Mi");
  const std::optional<double> bytes = ParseQuantity(role.memory_limit);
  if (!bytes) return Invalid(field, ": must be a size, as in 4g or 4Gi");
  const spark::Submission& submission = plan.submission;
  ASSIGN_OR_RETURN(const int64_t request, spark::PodMebibytes(submission.conf, role.name, submission.language,
                                                              spark::ReleaseOf(submission.spark_version)));
  if (*bytes < static_cast<double>(request << 20))
    return Invalid(field, ": is below the ", request, "Mi that memory and overhead request");
  role.container["resources"]["limits"]["memory"] = role.memory_limit;
  if (role.is_driver() || *bytes == static_cast<double>(request << 20)) return absl::OkStatus();
  // An executor gets the limit by a resize, which may not change its QoS class.
  ASSIGN_OR_RETURN(const spark::Cores cores, spark::PodCores(submission.conf, role.name));
  if (ParseQuantity(cores.limit) == ParseQuantity(cores.request))
    plan.warnings.push_back(field + ": has no effect on a Guaranteed pod; raise or remove the executor's CPU limit");
  return absl::OkStatus();
}

void EditContainer(Role& role, Plan& plan) {
  const RoleSpec& spec = role.spec;
  role.variables = Items(spec.env);
  Append(spec.env_from, "envFrom", role.container);
  Append(spec.ports, "ports", role.container);
  Overwrite(spec.security_context, "securityContext", role.container);
  Overwrite(spec.lifecycle, "lifecycle", role.container);
  if (!spec.gpu) return;
  if (spec.gpu->quantity > 0 && !spec.gpu->name.empty()) {
    role.container["resources"]["limits"][spec.gpu->name] = absl::StrCat(spec.gpu->quantity);
  } else {
    plan.warnings.push_back(role.Field("gpu: has no effect without a name and a positive quantity"));
  }
}

absl::Status EditPod(Role& role, Plan& plan) {
  const RoleSpec& spec = role.spec;
  Json& pod = role.pod;
  Append(spec.tolerations, "tolerations", pod);
  Append(spec.host_aliases, "hostAliases", pod);
  Overwrite(spec.affinity, "affinity", pod);
  Overwrite(spec.dns_config, "dnsConfig", pod);
  Overwrite(spec.pod_security_context, "securityContext", pod);
  if (spec.termination_grace_period_seconds)
    pod["terminationGracePeriodSeconds"] = *spec.termination_grace_period_seconds;
  if (spec.share_process_namespace) pod["shareProcessNamespace"] = true;
  if (spec.host_network) {
    pod["hostNetwork"] = true;
    pod["dnsPolicy"] = "ClusterFirstWithHostNet";
  }
  if (!spec.priority_class_name.empty()) {
    pod["priorityClassName"] = spec.priority_class_name;
    pod.erase("priority");
    pod.erase("preemptionPolicy");
  }

  if (!spec.node_selector.empty() && !plan.spec.node_selector.empty())
    return Invalid(role.Field("nodeSelector"), ": cannot be set beside spec.nodeSelector");
  for (const auto& [key, value] : spec.node_selector) pod["nodeSelector"][key] = value;
  // Properties override the template, so a field that is to win over sparkConf must be set in both.
  CopyMap(role.spec.node_selector, role.Field("nodeSelector"), role.Key("node.selector."), plan.conf());
  if (!role.is_driver())
    CopyField(plan.spec.executor.termination_grace_period_seconds, "spec.executor.terminationGracePeriodSeconds",
              role.Key("terminationGracePeriodSeconds"), plan.conf());

  ASSIGN_OR_RETURN(role.sidecars, NewContainers(role, spec.sidecars, "sidecars", At(role.WholePod(), "containers")));
  ASSIGN_OR_RETURN(const std::vector<Json> inits,
                   NewContainers(role, spec.init_containers, "initContainers", At(pod, "initContainers")));
  for (const Json& container : inits) pod["initContainers"].push_back(container);
  return absl::OkStatus();
}

}  // namespace

absl::Status EditPods(Plan& plan) {
  for (Role* role : plan.roles()) {
    EditContainer(*role, plan);
    RETURN_IF_ERROR(SetMemoryLimit(*role, plan));
    RETURN_IF_ERROR(EditPod(*role, plan));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
