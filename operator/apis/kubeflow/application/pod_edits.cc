// The fields of spec.driver and spec.executor that Kubeflow's webhook applies to a pod, volumes aside.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "operator/apis/kubeflow/application/plan.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"

namespace spark_operator::apis::kubeflow {
namespace {

void Append(const Json& from, const char* key, Json& to) {
  for (const Json& item : Items(At(from, key))) to[key].push_back(item);
}

void Overwrite(const Json& value, const char* key, Json& to) {
  if (!value.is_null()) to[key] = value;
}

// A container that the template already has is left as it is there.
absl::StatusOr<std::vector<Json>> NewContainers(const Role& role, const char* field, const Json& present) {
  std::vector<Json> known = Items(present);
  int index = 0;
  for (const Json& container : Items(At(role.spec, field))) {
    const auto twin = std::ranges::find(known, Text(At(container, "name")),
                                        [](const Json& other) { return Text(At(other, "name")); });
    const std::string place = role.Field(absl::StrCat(field, "[", index++, "].name"));
    if (!IsDnsLabel(Text(At(container, "name")))) return Invalid(place, ": is not a valid name");
    if (twin == known.end()) {
      known.push_back(container);
    } else if (At(*twin, "image") != At(container, "image")) {
      return Invalid(place, ": is another container's name");
    }
  }
  known.erase(known.begin(), known.begin() + std::ssize(Items(present)));
  return known;
}

absl::Status SetMemoryLimit(Role& role, Plan& plan) {
  const std::string& text = Text(At(role.spec, "memoryLimit"));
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
  const Json& spec = role.spec;
  role.variables = Items(At(spec, "env"));
  Append(spec, "envFrom", role.container);
  Append(spec, "ports", role.container);
  for (const char* key : {"securityContext", "lifecycle"}) Overwrite(At(spec, key), key, role.container);
  const std::string& gpu = Text(At(spec, "gpu", "name"));
  if (const int64_t count = Integer(At(spec, "gpu", "quantity")).value_or(0); count > 0 && !gpu.empty()) {
    role.container["resources"]["limits"][gpu] = absl::StrCat(count);
  } else if (spec.contains("gpu")) {
    plan.warnings.push_back(role.Field("gpu: has no effect without a name and a positive quantity"));
  }
}

absl::Status EditPod(Role& role, Plan& plan) {
  const Json& spec = role.spec;
  Json& pod = role.pod;
  for (const char* key : {"tolerations", "hostAliases"}) Append(spec, key, pod);
  for (const char* key : {"affinity", "dnsConfig", "terminationGracePeriodSeconds"}) Overwrite(At(spec, key), key, pod);
  Overwrite(At(spec, "podSecurityContext"), "securityContext", pod);
  for (const char* key : {"hostNetwork", "shareProcessNamespace"}) {
    if (IsTrue(At(spec, key))) pod[key] = true;
  }
  if (IsTrue(At(spec, "hostNetwork"))) pod["dnsPolicy"] = "ClusterFirstWithHostNet";
  if (!Text(At(spec, "priorityClassName")).empty()) {
    pod["priorityClassName"] = At(spec, "priorityClassName");
    pod.erase("priority");
    pod.erase("preemptionPolicy");
  }

  if (!At(spec, "nodeSelector").empty() && !At(plan.spec, "nodeSelector").empty())
    return Invalid(role.Field("nodeSelector"), ": cannot be set beside spec.nodeSelector");
  for (const auto& [key, value] : TextMap(At(spec, "nodeSelector"))) pod["nodeSelector"][key] = value;
  // Spark lays its properties over the template, so a field that is to win must be both.
  CopyMap(plan.spec, role.name + ".nodeSelector", role.Key("node.selector."), plan.conf());
  if (!role.is_driver())
    CopyField(plan.spec, "executor.terminationGracePeriodSeconds", role.Key("terminationGracePeriodSeconds"),
              plan.conf());

  ASSIGN_OR_RETURN(role.sidecars, NewContainers(role, "sidecars", At(role.WholePod(), "containers")));
  ASSIGN_OR_RETURN(const std::vector<Json> inits, NewContainers(role, "initContainers", At(pod, "initContainers")));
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
