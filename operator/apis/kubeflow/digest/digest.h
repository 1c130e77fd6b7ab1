// The digest by which an edit of a spec is noticed. It is stored, so it must be the same in every release.
#pragma once

#include <string>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

inline constexpr size_t kDigestDigits = 15;

// Leaves out what clients and CRDs add or prune by themselves: nulls, empty lists and maps, and the fields of embedded
// Kubernetes types that v1_fields.h does not list. Every other field counts, one that a later CRD adds included.
std::string DigestV1(Json spec);

}  // namespace spark_operator::apis::kubeflow
