#include "operator/apis/apache/application/extra_objects.h"

#include <nlohmann/json.hpp>

#include "operator/apis/apache/users_object.h"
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
  const char* prefix;
  const char* api_version;
  const char* kind;
  Json (*usual_rule)(const std::string& service, const Json& port);

  bool is_route() const { return usual_rule != IngressRule; }
};

constexpr Exposure kExposures[] = {
    {"driverServiceIngressList", "ingress", "networking.k8s.io/v1", "Ingress", IngressRule},
    {"driverHttpRouteList", "httpRoute", "gateway.networking.k8s.io/v1", "HTTPRoute", HttpRule},
    {"driverGrpcRouteList", "grpcRoute", "gateway.networking.k8s.io/v1", "GRPCRoute", GrpcRule},
};

absl::Status Expose(const Exposure& how, const Json& entry, const std::string& field, const std::string& ns,
                    std::vector<Json>& objects) {
  const UsersParts service_parts = {entry, field, "service"};
  const UsersParts front_parts = {entry, field, how.prefix};
  ASSIGN_OR_RETURN(Json service, UsersObject("v1", "Service", service_parts, ns));
  ASSIGN_OR_RETURN(Json front, UsersObject(how.api_version, how.kind, front_parts, ns));
  const auto required = [&](const std::string& what) {
    return absl::Status(how.is_route() ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kInvalidArgument,
                        what + ": is required");
  };
  const std::string name = Text(At(service, "metadata", "name"));
  const std::string front_name = Text(At(front, "metadata", "name"));
  const std::vector<Json>& ports = Items(At(service, "spec", "ports"));
  const bool needs_ports = At(service, "spec", "clusterIP") != "None" && At(service, "spec", "type") != "ExternalName";
  if (name.empty()) return required(service_parts.MetadataField() + ".name");
  if (ports.empty() && needs_ports) return required(service_parts.SpecField() + ".ports");
  if (front_name.empty()) return required(front_parts.MetadataField() + ".name");
  if (how.is_route() && At(front, "spec", "parentRefs").empty())
    return required(front_parts.SpecField() + ".parentRefs");
  if (!IsServiceName(name)) return Invalid(service_parts.MetadataField(), ".name: is not a valid name for a Service");
  if (!IsDnsSubdomain(front_name)) return Invalid(front_parts.MetadataField(), ".name: is not a valid name");

  if (At(front, "spec", "rules").empty() && !ports.empty()) {
    front["spec"]["rules"].push_back(how.usual_rule(name, At(ports[0], "port")));
  }
  objects.push_back(std::move(service));
  objects.push_back(std::move(front));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Json>> ExtraObjects(const Json& spec, const std::string& ns) {
  std::vector<Json> objects;
  for (const Json& entry : Items(At(spec, "configMapSpecs"))) {
    const std::string& name = Text(At(entry, "name"));
    if (!IsDnsSubdomain(name)) return Invalid("spec.configMapSpecs[", objects.size(), "].name: is not a valid name");
    Json& map = objects.emplace_back(spark::NewObject("ConfigMap", name));
    for (const char* key : {"labels", "annotations"}) map["metadata"][key] = TextMap(At(entry, key));
    map["data"] = TextMap(At(entry, "data"));
  }
  for (const Exposure& how : kExposures) {
    int index = 0;
    for (const Json& entry : Items(At(spec, how.list))) {
      RETURN_IF_ERROR(Expose(how, entry, absl::StrCat("spec.", how.list, "[", index++, "]"), ns, objects));
    }
  }
  return objects;
}

}  // namespace spark_operator::apis
