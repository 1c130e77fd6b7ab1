// Objects whose metadata and spec a manifest supplies.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator::apis {

// The type that an open field of our CRDs holds, by the field's name. Empty for any other field.
std::string_view EmbeddedType(std::string_view field_name);

// Where a manifest has an object's parts: under `field`, as PREFIXMetadata and PREFIXSpec.
struct UsersParts {
  const Json& parent;
  std::string field;
  std::string prefix;

  std::string MetadataField() const { return field + "." + prefix + "Metadata"; }
  std::string SpecField() const { return field + "." + prefix + "Spec"; }
};

// The parts are checked for shape, so the result is safe to edit. Another namespace than `ns` is refused.
absl::StatusOr<Json> UsersObject(std::string_view api_version, std::string_view kind, const UsersParts& parts,
                                 const std::string& ns);

}  // namespace spark_operator::apis
