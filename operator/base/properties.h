// Java's .properties format, which Spark reads and Apache's operator is configured in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator {

// Writes ASCII only, so the result means the same in every encoding that a JVM might assume.
std::string WriteProperties(const StringMap& properties);

// Reads UTF-8, with or without a byte order mark. Of two equal keys the later wins. Errors give the line.
absl::StatusOr<StringMap> ReadProperties(std::string_view text);

// Splits at commas, trims each item, and drops the empty ones.
std::vector<std::string> ParseList(std::string_view text);

}  // namespace spark_operator
