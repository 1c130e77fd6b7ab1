// Objects whose metadata and spec a manifest supplies.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "operator/apis/apache/common_spec.h"

namespace spark_operator::apis {

// The type that an open field of our CRDs holds, by the field's name. Empty for any other field.
std::string_view EmbeddedType(std::string_view field_name);

// The paths of an object's parts in a manifest that has them under `parent`.
std::string MetadataField(const std::string& parent, const ObjectParts& parts);
std::string SpecField(const std::string& parent, const ObjectParts& parts);

// The parts are checked for shape, so the result is safe to edit. Another namespace than `ns` is refused.
absl::StatusOr<Json> ObjectFromParts(std::string_view api_version, std::string_view kind, const ObjectParts& parts,
                                     const std::string& parent, const std::string& ns);

}  // namespace spark_operator::apis
