// Finding things in a pod template whose shape was checked.
#pragma once

#include <string>
#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

bool HasNamed(const Json& list, std::string_view name);

// Takes Spark's container out of a PodSpec: the one with a usual name, or else the first, or else a new one.
// `role` is "driver" or "executor".
Json TakeSparkContainer(Json& pod, std::string_view role);

}  // namespace spark_operator::apis::kubeflow
