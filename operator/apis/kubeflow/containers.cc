#include "operator/apis/kubeflow/containers.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"

namespace spark_operator::apis::kubeflow {

bool HasNamed(const Json& list, std::string_view name) { return !FindItem(list, "name", name).is_null(); }

bool NamesAccount(const Json& pod) {
  return !Text(At(pod, "serviceAccountName")).empty() || !Text(At(pod, "serviceAccount")).empty();
}

std::vector<std::string> ReferencesIn(std::string_view text) {
  std::vector<std::string> names;
  for (size_t at = text.find('$'); at != std::string_view::npos && at + 1 < text.size(); at = text.find('$', at + 2)) {
    if (text[at + 1] != '(') continue;
    const size_t end = text.find(')', at);
    if (end == std::string_view::npos) break;
    names.emplace_back(text.substr(at + 2, end - at - 2));
    at = end - 1;
  }
  return names;
}

Json TakeSparkContainer(Json& pod, std::string_view role, std::string_view preferred) {
  const std::string usual = absl::StrCat("spark-kubernetes-", role);
  Json& containers = pod["containers"];
  Json own;
  if (!containers.empty()) {
    std::string name = role == "executor" && !HasNamed(containers, usual) ? "executor" : usual;
    if (!preferred.empty() && HasNamed(containers, preferred)) name = preferred;
    auto found = std::find_if(containers.begin(), containers.end(),
                              [&](const Json& container) { return Text(At(container, "name")) == name; });
    if (found == containers.end()) found = containers.begin();
    own = std::move(*found);
    containers.erase(found);
  }
  if (Text(At(own, "name")).empty()) own["name"] = usual;
  return own;
}

}  // namespace spark_operator::apis::kubeflow
