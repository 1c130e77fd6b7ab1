#include "operator/telemetry/redaction.h"

#include <algorithm>
#include <optional>
#include <regex>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace spark_operator {
namespace {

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

// As in "HadoopDelegationTokenManager: Attempting to" or "InvalidTokenException: It has expired".
bool IsClassName(std::string_view word) {
  word.remove_prefix(word.rfind('.') + 1);
  return !word.empty() && absl::ascii_isupper(word[0]) && std::ranges::any_of(word.substr(1), absl::ascii_isupper) &&
         std::ranges::any_of(word, absl::ascii_islower);
}

size_t SecretLengthInOutput(std::string_view before, std::string_view rest) {
  const auto word = [rest](const char* ends) { return rest.substr(0, rest.find_first_of(ends)).size(); };
  if (rest.starts_with('\'')) return 0;  // The value begins after it.
  for (const char* opening : {"='", "': '", "':'", "', '", ": '"}) {
    if (std::string_view key = before; absl::ConsumeSuffix(&key, opening))
      return IsSecret(LastWord(key)) && !IsClassName(LastWord(key)) ? word("'\n") : 0;
  }
  if (const size_t length = SecretLength(before, rest); length > 0) return length;
  const bool is_labelled = absl::ConsumeSuffix(&before, ": ") && !IsClassName(LastWord(before));
  const bool is_option = absl::ConsumeSuffix(&before, " ") && LastWord(before).starts_with("--");
  return (is_labelled || is_option) && IsSecret(LastWord(before)) ? word(" \n") : 0;
}

std::string Masked(std::string_view text, size_t (*secret_length)(std::string_view before, std::string_view rest)) {
  std::string shown;
  for (size_t at = 0; at < text.size();) {
    shown += text[at++];
    if (const size_t length = secret_length(text.substr(0, at), text.substr(at)); length > 0) {
      shown += kRedacted;
      at += length;
    }
  }
  return shown;
}

}  // namespace

absl::Status CheckSecretPattern(std::string_view pattern) {
  return Compile(pattern) ? absl::OkStatus() : absl::InvalidArgumentError("a regular expression");
}

void SetSecretPattern(std::string_view pattern) { SecretPattern() = Compile(pattern).value_or(SecretPattern()); }

std::string Redact(std::string_view text) { return Masked(text, SecretLength); }

std::string RedactOutput(std::string_view text) { return Masked(text, SecretLengthInOutput); }

bool IsSecretKey(std::string_view key) { return IsSecret(key); }

std::string RedactSetting(std::string_view key, std::string_view value) {
  return std::string(IsSecret(key) || IsSecret(value) ? kRedacted : value);
}

}  // namespace spark_operator
