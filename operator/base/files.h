// Reading files: the administrator's configuration, credentials and templates, and manifests.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace spark_operator {

// Fails with the path and the system's reason, and on files over 16 MiB.
absl::StatusOr<std::string> ReadFile(const std::string& path);
absl::StatusOr<std::string> ReadStandardInput();

// Reads only a regular file that lies inside `folder` after links are followed.
// Errors reveal nothing of what lies outside.
absl::StatusOr<std::string> ReadFileInside(const std::string& folder, const std::string& path);

}  // namespace spark_operator
