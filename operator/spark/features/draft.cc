#include "operator/spark/features/features.h"

namespace spark_operator::spark {

void Draft::AddVariable(std::string_view name, std::string_view value) {
  container["env"].push_back(Fields({{"name", name}, {"value", value}}));
}

Json& Draft::Mount(std::string_view name, std::string_view path, const char* type, Json source) {
  spec["volumes"].emplace_back(Fields({{"name", name}}))[type] = std::move(source);
  return container["volumeMounts"].emplace_back(Fields({{"name", name}, {"mountPath", path}}));
}

Json Fields(std::initializer_list<std::pair<const char*, std::string_view>> fields) {
  Json object = Json::object();
  for (const auto& [key, value] : fields) {
    if (!value.empty()) object[key] = value;
  }
  return object;
}

Json NewObject(std::string_view kind, std::string_view name) {
  Json object = Fields({{"apiVersion", "v1"}, {"kind", kind}});
  object["metadata"] = Fields({{"name", name}});
  return object;
}

Json NewConfigMap(std::string_view name, std::string_view key, std::string_view content) {
  Json map = NewObject("ConfigMap", name);
  map["immutable"] = true;  // Spares the kubelet a watch.
  map["data"][key] = content;
  return map;
}

}  // namespace spark_operator::spark
