#include "operator/manifest/paths.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "operator/base/files.h"
#include "operator/base/status.h"

namespace spark_operator::manifest {

namespace fs = std::filesystem;

absl::StatusOr<std::vector<std::string>> FilesAt(const std::string& path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error)) return std::vector{path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error); !error && entry != fs::end(entry); entry.increment(error)) {
    const std::string extension = absl::AsciiStrToLower(entry->path().extension().string());
    if (std::error_code dangling; entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") &&
               entry->is_regular_file(dangling)) {
      files.push_back(entry->path());
    }
  }
  if (error) return Invalid("cannot read ", path, ": ", error.message());
  std::ranges::sort(files);
  return files;
}

absl::StatusOr<ManifestFile> ReadManifest(const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, path == "-" ? ReadStandardInput() : ReadFile(path));
  return ManifestFile{path == "-" ? "<stdin>" : path, std::move(bytes)};
}

}  // namespace spark_operator::manifest
