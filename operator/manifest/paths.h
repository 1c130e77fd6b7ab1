// Finds and reads the manifests that -f names.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace spark_operator::manifest {

// For a folder, the manifests at any depth in it that are not hidden, sorted by path. For a file, that file.
absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path);

struct ManifestFile {
  std::string name;  // For messages.
  std::string bytes;
};
// A dash is standard input.
absl::StatusOr<ManifestFile> ReadManifest(const std::string& path);

}  // namespace spark_operator::manifest
