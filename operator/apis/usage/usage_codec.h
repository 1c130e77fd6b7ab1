// status.usage, which the sizing history has too.
#pragma once

#include "operator/base/json.h"
#include "steps/usage/usage.h"

namespace spark_operator::apis {

Json EncodeUsage(const steps::Usage& usage);
// Any JSON is safe to pass.
steps::Usage DecodeUsage(const Json& json);

}  // namespace spark_operator::apis
