// Reading and writing one YAML document.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator {

struct Document;
struct DocumentSize;

// Reads a document as kubectl does, within DocumentBuilder's limits. Throws DocumentError.
Document ReadYamlDocument(const std::string& text, int first_line, DocumentSize* file);

// For settings, where 007 or 1.10 is a name: keys and numbers that would lose their spelling stay text.
// Fails with the line number.
absl::StatusOr<Json> ParseYaml(const std::string& text);

// Text is quoted wherever a reader might take it for something else.
std::string WriteYaml(const Json& value);

}  // namespace spark_operator
