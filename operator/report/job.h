// Which runs are the same job.
#pragma once

#include <string>

#include "operator/apis/api_group.h"

namespace spark_operator::report {

// Its schedule's name, or else its own without the part that was generated.
std::string JobByName(const apis::ApiGroup& group, const Json& application);
// Its sizing key, or else JobByName.
std::string JobOf(const apis::ApiGroup& group, const Json& application);

}  // namespace spark_operator::report
