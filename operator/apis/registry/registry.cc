#include "operator/apis/registry/registry.h"

#include "operator/apis/apache/registration/group.h"
#include "operator/apis/kubeflow/registration/group.h"

namespace spark_operator::apis {

std::vector<ApiGroup> ApiGroups(const GroupSettings& settings) {
  return {ApacheGroup(settings.operator_name), kubeflow::Group(settings.kubeflow)};
}

const std::vector<ApiGroup>& DefaultApiGroups() {
  static const std::vector<ApiGroup> groups = ApiGroups({});
  return groups;
}

std::vector<std::string_view> ApiGroupNames() {
  std::vector<std::string_view> names;
  for (const ApiGroup& group : DefaultApiGroups()) names.push_back(group.name);
  return names;
}

}  // namespace spark_operator::apis
