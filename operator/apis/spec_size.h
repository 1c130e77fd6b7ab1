// The limits that keep one spec from holding up all others, or from leaving no room for its own status.
#pragma once

#include "operator/base/json.h"

namespace spark_operator::apis {

// The error names the field.
absl::Status CheckSpecSize(const Json& spec);

}  // namespace spark_operator::apis
