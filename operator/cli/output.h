// Writes to standard output and standard error.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "operator/cli/spark_resource.h"

namespace spark_operator::cli {

// Fails if standard output is closed or full.
absl::Status Print(std::string_view text);
// One escaped line on standard error.
void PrintNote(std::string_view text);

std::string IndentedJson(const Json& value);
// As a List in json, and otherwise as YAML documents.
absl::Status PrintObjects(const std::vector<Json>& objects, std::string_view format);
// As json or name, and otherwise as yaml. Without `as_list`, there must be exactly one.
absl::Status PrintResources(std::span<const SparkResource> resources, std::string_view format, bool as_list);

}  // namespace spark_operator::cli
