// The order of applications that were created in one second, which their timestamps cannot tell.
#pragma once

#include <cstdint>

#include "operator/base/json.h"

namespace spark_operator::apis {

// An application's first resourceVersion. It is noted on those in a namespace with a queue, and on a schedule's runs.
inline constexpr const char* kArrivalAnnotation = "spark.operator/arrival";

// The annotation, or until the operator's first write the resourceVersion itself. 0 if it can no longer be told.
int64_t ArrivalOf(const Json& metadata, bool is_untouched);

}  // namespace spark_operator::apis
