// From a CRD to the schema that a whole manifest is checked against.
#pragma once

#include <span>
#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::apis {

// The Kubernetes type that an open field holds, by the field's name. Empty for any other field.
using EmbeddedTypeOf = std::string_view (*)(std::string_view field_name);

// By kind, with the embedded types filled in, except under the field `unchecked`.
std::map<std::string, Json> ManifestSchemas(std::span<const std::string_view> crds, EmbeddedTypeOf type_of,
                                            std::string_view unchecked = "");

}  // namespace spark_operator::apis
