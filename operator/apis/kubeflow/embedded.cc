#include "operator/apis/kubeflow/embedded.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/functional/function_ref.h"
#include "operator/base/status.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
    {"affinity", "Affinity"},
    {"dnsConfig", "DnsConfig"},
    {"env", "[]Variable"},
    {"envFrom", "[]VariablesFrom"},
    {"hostAliases", "[]HostAlias"},
    {"ingressTLS", "[]IngressTls"},
    {"initContainers", "[]Container"},
    {"lifecycle", "open"},
    {"podSecurityContext", "PodSecurityContext"},
    {"securityContext", "SecurityContext"},
    {"service", "Service"},
    {"sidecars", "[]Container"},
    {"template", "PodTemplateSpec"},
    {"tolerations", "[]Toleration"},
    {"volumeMounts", "[]VolumeMount"},
    {"volumes", "[]Volume"},
};

using Visitor = absl::FunctionRef<void(const Json& part, const Json& schema, const std::string& field)>;

void VisitFields(const Json& parent, const std::string& field, Visitor visit) {
  for (const auto& [name, type] : kTypes) {
    if (parent.contains(name)) visit(At(parent, name), schema::KubernetesType(type), absl::StrCat(field, ".", name));
  }
}

void VisitEmbedded(const Json& spec, Visitor visit) {
  VisitFields(spec, "spec", visit);
  for (const std::string parent : {"driver", "executor", "server", "sparkUIOptions"}) {
    VisitFields(At(spec, parent), "spec." + parent, visit);
  }
  for (size_t i = 0; i < Items(At(spec, "driverIngressOptions")).size(); ++i) {
    VisitFields(At(spec, "driverIngressOptions")[i], absl::StrCat("spec.driverIngressOptions[", i, "]"), visit);
  }
}

}  // namespace

std::string_view EmbeddedType(std::string_view field_name) {
  const auto* found = std::ranges::find(kTypes, field_name, &std::pair<std::string_view, std::string_view>::first);
  return found == std::end(kTypes) ? "" : found->second;
}

absl::StatusOr<std::vector<std::string>> CheckEmbedded(const Json& spec) {
  absl::Status shape;
  std::vector<std::string> warnings;
  VisitEmbedded(spec, [&](const Json& part, const Json& schema, const std::string& field) {
    for (schema::Finding& finding : schema::Check(part, schema, field)) {
      if (finding.kind != schema::Finding::Kind::kUnknownField) {
        shape.Update(Invalid(finding.text));
      } else if (field.starts_with("spec.executor.")) {
        warnings.push_back(std::move(finding.text));
      }
    }
  });
  RETURN_IF_ERROR(shape);
  return warnings;
}

}  // namespace spark_operator::apis::kubeflow
