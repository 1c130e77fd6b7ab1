#include "operator/apis/registry/registry.h"

#include "operator/apis/apache/registration/group.h"
#include "operator/apis/kubeflow/registration/group.h"

namespace spark_operator::apis {

std::vector<ApiGroup> ApiGroups(const GroupSettings& settings) {
  kubeflow::Options options = settings.kubeflow;
  options.isolates_executors = settings.isolates_executors;
  return {ApacheGroup(settings.operator_name, settings.isolates_executors), kubeflow::Group(options)};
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
