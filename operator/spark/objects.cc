#include "operator/spark/objects.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace spark_operator::spark {

Json Fields(std::initializer_list<std::pair<const char*, std::string_view>> fields) {
  Json object = Json::object();
  for (const auto& [key, value] : fields) {
    if (!value.empty()) object[key] = value;
  }
  return object;
}

Json NewObject(std::string_view kind, std::string_view name, std::string_view api_version) {
  Json object = Fields({{"apiVersion", api_version}, {"kind", kind}});
  object["metadata"] = Fields({{"name", name}});
  return object;
}

Json NewConfigMap(std::string_view name, std::string_view key, std::string_view content) {
  Json map = NewObject("ConfigMap", name);
  map["immutable"] = true;  // Spares the kubelet a watch.
  map["data"][key] = content;
  return map;
}

bool NeedsPrivilegeEscalation(const Json& container) {
  const Json& context = At(container, "securityContext");
  return IsTrue(At(context, "privileged")) ||
         std::ranges::contains(TextList(At(context, "capabilities", "add")), "CAP_SYS_ADMIN");
}

void ForbidPrivilegeEscalation(Json& spec) {
  for (const char* list : {"containers", "initContainers"}) {
    if (!spec.contains(list)) continue;
    for (Json& container : spec[list]) {
      if (At(container, "securityContext", "allowPrivilegeEscalation").is_null() &&
          !NeedsPrivilegeEscalation(container)) {
        container["securityContext"]["allowPrivilegeEscalation"] = false;
      }
    }
  }
}

}  // namespace spark_operator::spark
