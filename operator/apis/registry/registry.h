// The one list of the API groups. It is the only way to a group for the code above the controllers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/api_group.h"
#include "operator/apis/kubeflow/options.h"

namespace spark_operator::apis {

inline constexpr std::string_view kDefaultOperatorName = "spark-kubernetes-operator";

// The operator's settings that shape the groups' objects.
struct GroupSettings {
  std::string operator_name = std::string(kDefaultOperatorName);
  kubeflow::Options kubeflow;
  bool isolates_executors = false;
};

// The first is the default for `submit`.
std::vector<ApiGroup> ApiGroups(const GroupSettings& settings);

// With the default settings, for the commands that read none.
const std::vector<ApiGroup>& DefaultApiGroups();

std::vector<std::string_view> ApiGroupNames();

}  // namespace spark_operator::apis
