// Reading the administrator's files: configuration and credentials.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace spark_operator {

// Fails with the path and the system's reason, and on files over 16 MiB.
absl::StatusOr<std::string> ReadFile(const std::string& path);

}  // namespace spark_operator
