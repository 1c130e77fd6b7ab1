// Reading YAML.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator {

// Parses one document, with anchors and merge keys. Unquoted booleans and whole numbers get their type,
// and other scalars are text. Fails with the line number, and on more than 100 levels or a million values.
absl::StatusOr<Json> ParseYaml(const std::string& text);

}  // namespace spark_operator
