#include "operator/spark/pod_additions.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/base/status.h"

namespace spark_operator::spark {
namespace {

bool CanHold(const Json& pod_template, const char* part, const char* key, Json::value_t type) {
  const auto is_open = [](const Json& value, Json::value_t wanted) {
    return value.is_null() || value.type() == wanted;
  };
  return is_open(pod_template, Json::value_t::object) && is_open(At(pod_template, part), Json::value_t::object) &&
         is_open(At(pod_template, part, key), type);
}

}  // namespace

absl::Status AddToTemplate(const Json& additions, Json& pod_template) {
  absl::Status conflict;
  for (const auto& [part, map] :
       {std::pair("metadata", "labels"), std::pair("metadata", "annotations"), std::pair("spec", "nodeSelector")}) {
    if (!CanHold(pod_template, part, map, Json::value_t::object)) continue;
    for (const auto& [key, value] : TextMap(At(additions, part, map))) {
      Json& own = pod_template[part][map][key];
      if (!own.is_string()) own = value;
      if (own != value)
        conflict.Update(Invalid(map, "[", key, "] is \"", Text(own), "\", and cannot also be \"", value, "\""));
    }
  }
  if (!CanHold(pod_template, "spec", "tolerations", Json::value_t::array)) return conflict;
  for (const Json& toleration : Items(At(additions, "spec", "tolerations"))) {
    if (!std::ranges::contains(Items(At(pod_template, "spec", "tolerations")), toleration))
      pod_template["spec"]["tolerations"].push_back(toleration);
  }
  return conflict;
}

}  // namespace spark_operator::spark
