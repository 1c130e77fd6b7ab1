// Limits on a spec's size, so that building it cannot stall the operator and etcd has room for its status.
#pragma once

#include "operator/base/json.h"

namespace spark_operator::apis {

// The error names the field.
absl::Status CheckSpecSize(const Json& spec);

}  // namespace spark_operator::apis
