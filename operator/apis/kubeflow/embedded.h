// The parts of a spec that are Kubernetes' own types, which our CRDs leave open.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// By the field's name. Empty for any other field.
std::string_view EmbeddedType(std::string_view field_name);

// Fails on a part of the wrong shape, so that the others are safe to edit. Returns a warning for each unknown field
// of the executors, whose pods the API server does not get from us.
absl::StatusOr<std::vector<std::string>> CheckEmbedded(const Json& spec);

// The same for specs that differ only in what means nothing: nulls, empty lists and maps, and unknown fields, which
// come and go with the client and the CRD. It is stored, so it must stay the same in every release.
std::string DigestOf(Json spec);

}  // namespace spark_operator::apis::kubeflow
