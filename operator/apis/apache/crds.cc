#include "operator/apis/apache/crds.h"

#include <nlohmann/json.hpp>

#include "operator/apis/apache/users_object.h"
#include "operator/base/yaml.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::apis {
namespace {

constexpr std::string_view kCrds[] = {
#include "operator/apis/apache/crds.inc"
};

void FillIn(Json& schema) {
  if (schema.contains("items")) FillIn(schema["items"]);
  if (!schema.contains("properties")) return;
  for (auto& [name, property] : schema["properties"].get_ref<Json::object_t&>()) {
    // The builder checks the executors' template, by Spark's more lenient rules.
    if (name == "executorSpec") continue;
    const std::string_view type = EmbeddedType(name);
    if (type.empty()) {
      FillIn(property);
    } else {
      property = schema::KubernetesType(type);
    }
  }
}

}  // namespace

std::span<const std::string_view> ApacheCrds() { return kCrds; }

std::map<std::string, Json> ApacheSchemas() {
  std::map<std::string, Json> schemas;
  for (const std::string_view text : kCrds) {
    Json crd = ParseYaml(std::string(text)).value();
    Json schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    Json& fields = schema["properties"];
    FillIn(fields["spec"]);
    fields["apiVersion"]["type"] = fields["kind"]["type"] = "string";
    fields["metadata"] = schema::KubernetesType("ObjectMeta");
    fields["status"] = {{"type", "object"}};  // Applying a manifest ignores it.
    schema["required"] = Json::array({"metadata", "spec"});
    schemas[Text(At(crd, "spec", "names", "kind"))] = std::move(schema);
  }
  return schemas;
}

}  // namespace spark_operator::apis
