// What validate and render say of a cluster's fields that do nothing.
#pragma once

#include <string>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::apis {

// Each as "FIELD: problem". The spec may have failed its schema.
std::vector<std::string> AdviseOnCluster(const Json& json);

}  // namespace spark_operator::apis
