// Which edits of an application are reason to run it again.
#pragma once

#include <string>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// It leaves out `suspend`, the time to live, and the defaults that Kubeflow's webhook writes into a spec.
std::string SpecDigest(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
