#include "operator/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "absl/cleanup/cleanup.h"
#include "operator/base/status.h"

namespace spark_operator {

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  constexpr size_t kMaxBytes = 16 << 20;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return absl::ErrnoToStatus(errno, "cannot read " + path);
  const absl::Cleanup close_file = [file] { close(file); };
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

}  // namespace spark_operator
