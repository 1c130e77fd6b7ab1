// Fields that are allowed but do nothing, and properties that look mistyped.
#pragma once

#include <string>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// For the spec of an application or a Connect server, which the manifest has under `field`. Each as "FIELD: problem".
// None of it is worth a warning on a job that runs, so only validate and render ask.
std::vector<std::string> Advise(const Json& spec, const std::string& field);

}  // namespace spark_operator::apis::kubeflow
