// Checking a value against the part of OpenAPI that our CRDs use.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "operator/base/json.h"

namespace spark_operator::schema {

struct Finding {
  enum class Kind {
    kUnknownField,
    kWrongScalar,  // Such as a number in place of text, which a lenient reader would convert.
    kInvalid,
  };
  Kind kind;
  std::string text;  // "FIELD: problem"
};

// Null counts as absent. An object without properties is open, and the format "quantity" is Kubernetes' own.
std::vector<Finding> Check(const Json& value, const Json& schema, const std::string& field);

// Prunes the fields that the schema does not name, as the API server does.
void DropUnknown(Json& value, const Json& schema);

// Fails with the first finding. Unknown fields are ignored, since the API server warns of those itself.
absl::Status RequireShape(const Json& value, const Json& schema, const std::string& field);

}  // namespace spark_operator::schema
