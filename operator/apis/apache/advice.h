// Fields that are allowed but do nothing, and properties that look mistyped.
#pragma once

#include <string>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::apis {

// Each as "FIELD: problem". None of it is worth a warning on a job that runs, so only validate and render ask.
std::vector<std::string> AdviseOnApplication(const Json& spec);
std::vector<std::string> AdviseOnCluster(const Json& spec);

}  // namespace spark_operator::apis
