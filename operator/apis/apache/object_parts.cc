#include "operator/apis/apache/object_parts.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis {

std::string_view EmbeddedType(std::string_view field_name) {
  constexpr std::pair<std::string_view, std::string_view> kByEnding[] = {
      {"Metadata", "ObjectMeta"},
      {"podTemplateSpec", "PodTemplateSpec"},
      {"serviceSpec", "ServiceSpec"},
      {"ingressSpec", "IngressSpec"},
      {"RouteSpec", "RouteSpec"},
      {"statefulSetSpec", "StatefulSetSpec"},
      {"horizontalPodAutoscalerSpec", "HorizontalPodAutoscalerSpec"},
  };
  for (const auto& [ending, type] : kByEnding) {
    if (field_name.ends_with(ending)) return type;
  }
  return "";
}

std::string MetadataField(const std::string& parent, const ObjectParts& parts) {
  return absl::StrCat(parent, ".", parts.prefix, "Metadata");
}

std::string SpecField(const std::string& parent, const ObjectParts& parts) {
  return absl::StrCat(parent, ".", parts.prefix, "Spec");
}

absl::StatusOr<Json> ObjectFromParts(std::string_view api_version, std::string_view kind, const ObjectParts& parts,
                                     const std::string& parent, const std::string& ns) {
  const Json& metadata = parts.metadata;
  const Json& spec = parts.spec;
  for (const auto& [part, field] :
       {std::pair(&metadata, MetadataField(parent, parts)), std::pair(&spec, SpecField(parent, parts))}) {
    RETURN_IF_ERROR(schema::RequireShape(*part, schema::KubernetesType(EmbeddedType(field)), field));
  }
  if (const std::string& other = Text(At(metadata, "namespace")); !other.empty() && other != ns) {
    return Invalid(MetadataField(parent, parts), ".namespace: must be the resource's own namespace, ", ns);
  }
  Json object = spark::NewObject(kind, Text(At(metadata, "name")), api_version);
  for (const char* key : {"labels", "annotations", "finalizers"}) object["metadata"][key] = At(metadata, key);
  object["spec"] = spec.is_null() ? Json::object() : spec;
  DropNulls(object);
  return object;
}

}  // namespace spark_operator::apis
