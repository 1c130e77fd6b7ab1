#include "operator/apis/apache/application/extra_objects.h"

#include <nlohmann/json.hpp>

#include "operator/apis/apache/object_parts.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis {
namespace {

using spark::Fields;

Json IngressRule(const std::string& service, const Json& port) {
  Json path = Fields({{"path", "/"}, {"pathType", "ImplementationSpecific"}});
  path["backend"]["service"]["name"] = service;
  path["backend"]["service"]["port"]["number"] = port;
  Json rule;
  rule["http"]["paths"].push_back(std::move(path));
  return rule;
}

Json GrpcRule(const std::string& service, const Json& port) {
  Json rule;
  rule["backendRefs"].push_back({{"group", ""}, {"kind", "Service"}, {"name", service}, {"port", port}});
  return rule;
}

Json HttpRule(const std::string& service, const Json& port) {
  Json rule = GrpcRule(service, port);
  rule["matches"].emplace_back()["path"] = Fields({{"type", "PathPrefix"}, {"value", "/"}});
  return rule;
}

struct Exposure {
  const char* list;
  const char* api_version;
  const char* kind;
  Json (*default_rule)(const std::string& service, const Json& port);

  bool is_route() const { return default_rule != IngressRule; }
};

constexpr Exposure kIngress = {"driverServiceIngressList", "networking.k8s.io/v1", "Ingress", IngressRule};
constexpr Exposure kHttpRoute = {"driverHttpRouteList", "gateway.networking.k8s.io/v1", "HTTPRoute", HttpRule};
constexpr Exposure kGrpcRoute = {"driverGrpcRouteList", "gateway.networking.k8s.io/v1", "GRPCRoute", GrpcRule};

// Adds a Service, and the Ingress or route in front of it.
absl::Status Expose(const Exposure& how, const ObjectParts& service_parts, const ObjectParts& front_parts,
                    const std::string& field, const std::string& ns, std::vector<Json>& objects) {
  ASSIGN_OR_RETURN(Json service, ObjectFromParts("v1", "Service", service_parts, field, ns));
  ASSIGN_OR_RETURN(Json front, ObjectFromParts(how.api_version, how.kind, front_parts, field, ns));
  const auto required = [&](const std::string& what) {
    return absl::Status(how.is_route() ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kInvalidArgument,
                        what + ": is required");
  };
  const std::string name = Text(At(service, "metadata", "name"));
  const std::string front_name = Text(At(front, "metadata", "name"));
  const std::vector<Json>& ports = Items(At(service, "spec", "ports"));
  const bool needs_ports = At(service, "spec", "clusterIP") != "None" && At(service, "spec", "type") != "ExternalName";
  if (name.empty()) return required(MetadataField(field, service_parts) + ".name");
  if (ports.empty() && needs_ports) return required(SpecField(field, service_parts) + ".ports");
  if (front_name.empty()) return required(MetadataField(field, front_parts) + ".name");
  if (how.is_route() && At(front, "spec", "parentRefs").empty())
    return required(SpecField(field, front_parts) + ".parentRefs");
  if (!IsServiceName(name))
    return Invalid(MetadataField(field, service_parts), ".name: is not a valid name for a Service");
  if (!IsDnsSubdomain(front_name)) return Invalid(MetadataField(field, front_parts), ".name: is not a valid name");

  if (At(front, "spec", "rules").empty() && !ports.empty()) {
    front["spec"]["rules"].push_back(how.default_rule(name, At(ports[0], "port")));
  }
  objects.push_back(std::move(service));
  objects.push_back(std::move(front));
  return absl::OkStatus();
}

template <typename Entry>
absl::Status ExposeEach(const Exposure& how, const std::vector<Entry>& entries, const std::string& ns,
                        std::vector<Json>& objects) {
  int index = 0;
  for (const auto& [service, front] : entries)
    RETURN_IF_ERROR(Expose(how, service, front, absl::StrCat("spec.", how.list, "[", index++, "]"), ns, objects));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Json>> ExtraObjects(const ApacheSpec& spec, const std::string& ns) {
  std::vector<Json> objects;
  for (const ConfigMapSpec& entry : spec.config_map_specs) {
    const std::string& name = entry.name;
    if (!IsDnsSubdomain(name)) return Invalid("spec.configMapSpecs[", objects.size(), "].name: is not a valid name");
    Json& map = objects.emplace_back(spark::NewObject("ConfigMap", name));
    map["metadata"]["labels"] = entry.labels;
    map["metadata"]["annotations"] = entry.annotations;
    map["data"] = entry.data;
  }
  RETURN_IF_ERROR(ExposeEach(kIngress, spec.driver_service_ingress_list, ns, objects));
  RETURN_IF_ERROR(ExposeEach(kHttpRoute, spec.driver_http_route_list, ns, objects));
  RETURN_IF_ERROR(ExposeEach(kGrpcRoute, spec.driver_grpc_route_list, ns, objects));
  return objects;
}

}  // namespace spark_operator::apis
