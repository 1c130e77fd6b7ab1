#include "operator/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "operator/base/status.h"

namespace spark_operator {
namespace {

absl::StatusOr<std::string> ReadAll(int file, const std::string& path) {
  constexpr size_t kMaxBytes = 16 << 20;
  std::string text;
  std::array<char, 8192> buffer;
  while (text.size() <= kMaxBytes) {
    const ssize_t count = read(file, buffer.data(), buffer.size());
    if (count == 0) return text;
    if (count > 0) text.append(buffer.data(), count);
    if (count < 0 && errno != EINTR) return absl::ErrnoToStatus(errno, "cannot read " + path);
  }
  return Invalid("cannot read ", path, ": larger than 16 MiB");
}

bool IsInside(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot read " + path);
  const absl::Cleanup close_file = [file] { close(file); };
  return ReadAll(file, path);
}

absl::StatusOr<std::string> ReadStandardInput() { return ReadAll(STDIN_FILENO, "standard input"); }

absl::StatusOr<std::string> ReadFileInside(const std::string& folder, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path named = (fs::path(folder) / path).lexically_normal();
  if (path.contains('\0') || !IsInside(folder, named)) return Invalid("must be a file in ", folder);
  std::error_code error;
  const fs::path real = fs::canonical(named, error);
  if (error || !IsInside(fs::canonical(folder, error), real) || !fs::is_regular_file(real, error)) {
    return Invalid("there is no such file in ", folder);
  }
  return ReadFile(real);
}

}  // namespace spark_operator
