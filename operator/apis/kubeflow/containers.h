// Finding things in a pod template whose shape was checked.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

bool HasNamed(const Json& list, std::string_view name);

// Whether a PodSpec names its service account, by either of the two fields.
bool NamesAccount(const Json& pod);

// The names that the kubelet looks up in a variable's value or an argument: each $(NAME), unless it follows a $.
std::vector<std::string> ReferencesIn(std::string_view text);

// Takes Spark's container out of a PodSpec: the one with a usual name, or else the first, or else a new one.
// A container named `preferred` comes before all of these. `role` is "driver" or "executor".
Json TakeSparkContainer(Json& pod, std::string_view role, std::string_view preferred = "");

}  // namespace spark_operator::apis::kubeflow
