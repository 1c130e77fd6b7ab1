// What the paths after -f stand for.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace spark_operator::cli {

// A file stands for itself. A folder stands for the manifests at any depth in it, hidden ones aside, by name.
absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path);

struct NamedBytes {
  std::string name;  // For messages.
  std::string bytes;
};
// A dash is standard input.
absl::StatusOr<NamedBytes> ReadManifest(const std::string& path);

}  // namespace spark_operator::cli
