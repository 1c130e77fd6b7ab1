// The documents of a manifest file, read as kubectl reads them.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "operator/base/document.h"

namespace spark_operator {

using ParsedDocument = std::variant<Document, DocumentError>;

// Takes YAML documents between "---" lines, or JSON objects one after another, in UTF-8 or, with a byte order
// mark, UTF-16. Empty documents are left out, and a broken YAML document does not hide the others.
std::vector<ParsedDocument> ReadDocuments(const std::string& bytes);

// Reads a file that must hold exactly one object. Errors give the line.
absl::StatusOr<Json> ReadOneObject(const std::string& bytes);

}  // namespace spark_operator
