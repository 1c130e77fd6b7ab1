// The parts of a spec that are Kubernetes' own types, which our CRDs leave open.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// The Kubernetes type that a field holds, by the field's name. Empty for any other field.
std::string_view EmbeddedType(std::string_view field_name);

// Fails if an embedded object has the wrong shape, so that the builders can edit them without checks. Returns a warning
// for each unknown field of the executors. The API server reports those of the driver when its pod is created.
absl::StatusOr<std::vector<std::string>> CheckEmbedded(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
