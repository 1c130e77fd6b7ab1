#include "operator/apis/kubeflow/containers.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"

namespace spark_operator::apis::kubeflow {

bool HasNamed(const Json& list, std::string_view name) { return !FindItem(list, "name", name).is_null(); }

Json TakeSparkContainer(Json& pod, std::string_view role) {
  const std::string usual = absl::StrCat("spark-kubernetes-", role);
  Json& containers = pod["containers"];
  Json own;
  if (!containers.empty()) {
    const std::string name = role == "executor" && !HasNamed(containers, usual) ? "executor" : usual;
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
