#include "operator/spark/release.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace spark_operator::spark {
namespace {

// Major and minor.
std::pair<std::string_view, std::string_view> Parts(std::string_view version) {
  version = absl::StripAsciiWhitespace(version);
  if (version.starts_with('v') || version.starts_with('V')) version.remove_prefix(1);
  return absl::StrSplit(version, absl::ByAnyChar("._-"));
}

}  // namespace

Release ReleaseOf(std::string_view version) {
  const std::string_view major = Parts(version).first;
  if (major == "3") return Release::k35;
  return major == "1" || major == "2" ? Release::kBefore3 : Release::k40;
}

bool IsBefore(std::string_view version, int major, int minor) {
  const auto [major_text, minor_text] = Parts(version);
  int own_major = 0;
  int own_minor = 0;
  if (!absl::SimpleAtoi(major_text, &own_major) || own_major < 1) return false;
  return own_major < major || (own_major == major && absl::SimpleAtoi(minor_text, &own_minor) && own_minor < minor);
}

bool IsKnownRelease(std::string_view version) {
  const auto [major, minor] = Parts(version);
  return major == "3" || (major == "4" && (minor == "0" || minor == "1"));
}

}  // namespace spark_operator::spark
