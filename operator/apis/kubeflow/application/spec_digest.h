// Which edits of an application are reason to run it again.
#pragma once

#include <string>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// DigestV1 of a spec without `suspend`, the time to live, the fields of RunPolicySpec, and the defaults that Kubeflow's
// webhook writes into a spec. It takes the JSON, since a stored format must not change with the decoder.
std::string SpecDigest(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
