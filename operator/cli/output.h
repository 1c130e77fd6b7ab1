// Writes to standard output and standard error.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "operator/cli/application.h"

namespace spark_operator::cli {

// Fails if standard output is closed or full.
absl::Status Print(std::string_view text);
// One escaped line on standard error.
void PrintNote(std::string_view text);

std::string IndentedJson(const Json& value);
// As json or name, and otherwise as yaml. Without `as_list`, there must be exactly one.
absl::Status PrintApplications(std::span<const Application> applications, std::string_view format, bool as_list);

}  // namespace spark_operator::cli
