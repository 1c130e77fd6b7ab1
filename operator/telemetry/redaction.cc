#include "operator/telemetry/redaction.h"

#include <algorithm>
#include <optional>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace spark_operator {
namespace {

constexpr std::string_view kMask = "*********(redacted)";
constexpr size_t kMaxSearchedBytes = 512;  // std::regex recurses for each character.

std::optional<std::regex> Compile(std::string_view pattern) {
  const auto flags = absl::ConsumePrefix(&pattern, "(?i)") ? std::regex::icase : std::regex::ECMAScript;
  try {
    return std::regex(pattern.begin(), pattern.end(), flags);
  } catch (const std::regex_error&) {
    return std::nullopt;
  }
}

std::regex& SecretPattern() {
  static std::regex pattern = *Compile(kUsualSecretPattern);
  return pattern;
}

bool IsSecret(std::string_view text) {
  return text.size() > kMaxSearchedBytes || std::regex_search(text.begin(), text.end(), SecretPattern());
}

std::string_view LastWord(std::string_view text) {
  size_t start = text.size();
  while (start > 0 && (absl::ascii_isalnum(text[start - 1]) || std::string_view("._-").contains(text[start - 1])))
    --start;
  return text.substr(start);
}

size_t LengthOfQuoted(std::string_view inside) {
  size_t end = 0;
  while (end < inside.size() && inside[end] != '"') end += inside[end] == '\\' ? 2 : 1;
  return std::min(end, inside.size());
}

// How much at the start of `rest` is a secret, judging by the text before it.
size_t SecretLength(std::string_view before, std::string_view rest) {
  const auto word = [rest](const char* ends) { return rest.substr(0, rest.find_first_of(ends)); };
  if (before.ends_with("://")) return word(" \n/").contains('@') ? word(" \n/").rfind('@') : 0;
  if (before.ends_with("Bearer ")) return word(" \n\"").size();
  for (const char* opening : {"=\"", "\":\"", "\": \""}) {
    if (absl::ConsumeSuffix(&before, opening)) return IsSecret(LastWord(before)) ? LengthOfQuoted(rest) : 0;
  }
  return absl::ConsumeSuffix(&before, "=") && IsSecret(LastWord(before)) ? word(" \n\"").size() : 0;
}

}  // namespace

absl::Status CheckSecretPattern(std::string_view pattern) {
  return Compile(pattern) ? absl::OkStatus() : absl::InvalidArgumentError("a regular expression");
}

void SetSecretPattern(std::string_view pattern) { SecretPattern() = Compile(pattern).value_or(SecretPattern()); }

std::string Redact(std::string_view text) {
  std::string shown;
  for (size_t at = 0; at < text.size();) {
    shown += text[at++];
    if (const size_t length = SecretLength(text.substr(0, at), text.substr(at)); length > 0) {
      shown += kMask;
      at += length;
    }
  }
  return shown;
}

std::string RedactSetting(std::string_view key, std::string_view value) {
  return std::string(IsSecret(key) || IsSecret(value) ? kMask : value);
}

}  // namespace spark_operator
