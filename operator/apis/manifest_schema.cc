#include "operator/apis/manifest_schema.h"

#include <nlohmann/json.hpp>

#include "operator/base/yaml.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::apis {
namespace {

void FillIn(Json& schema, EmbeddedTypeOf type_of, std::string_view unchecked) {
  if (schema.contains("items")) FillIn(schema["items"], type_of, unchecked);
  if (!schema.contains("properties")) return;
  for (auto& [name, property] : schema["properties"].get_ref<Json::object_t&>()) {
    if (name == unchecked) continue;
    const std::string_view type = type_of(name);
    if (type.empty() || property.contains("properties")) {
      FillIn(property, type_of, unchecked);
    } else {
      property = schema::KubernetesType(type);
    }
  }
}

}  // namespace

std::map<std::string, Json> ManifestSchemas(std::span<const std::string_view> crds, EmbeddedTypeOf type_of,
                                            std::string_view unchecked) {
  std::map<std::string, Json> schemas;
  for (const std::string_view text : crds) {
    Json crd = ParseYaml(std::string(text)).value();
    Json schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    Json& fields = schema["properties"];
    FillIn(fields["spec"], type_of, unchecked);
    fields["apiVersion"]["type"] = fields["kind"]["type"] = "string";
    fields["metadata"] = schema::KubernetesType("ObjectMeta");
    fields["status"] = {{"type", "object"}};  // Applying a manifest ignores it.
    schema["required"] = Json::array({"metadata", "spec"});
    schemas[Text(At(crd, "spec", "names", "kind"))] = std::move(schema);
  }
  return schemas;
}

}  // namespace spark_operator::apis
