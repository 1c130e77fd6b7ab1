#include "operator/base/names.h"

#include <algorithm>
#include <array>

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace spark_operator {
namespace {

constexpr size_t kLabelLength = 63;
constexpr size_t kSubdomainLength = 253;
constexpr size_t kHashLength = 10;

bool IsLowerAlnum(char c) { return absl::ascii_islower(c) || absl::ascii_isdigit(c); }

bool IsDnsWord(std::string_view word) {
  return !word.empty() && word.front() != '-' && word.back() != '-' &&
         std::ranges::all_of(word, [](char c) { return IsLowerAlnum(c) || c == '-'; });
}

// The result obeys the strictest rule, that of Services, and so all the others.
std::string Derive(std::string_view stem, std::string_view suffix, size_t length = kLabelLength) {
  std::string readable = absl::AsciiStrToLower(stem);
  std::ranges::replace_if(readable, [](char c) { return !IsLowerAlnum(c); }, '-');
  if (readable.empty() || !absl::ascii_islower(readable[0])) readable.insert(0, "x");
  readable.resize(std::min(readable.size(), length - suffix.size() - kHashLength - 1));
  const std::string digest = Base36Digest(stem);
  return absl::StrCat(readable, "-", digest.substr(digest.size() - kHashLength), suffix);
}

std::string HexDigest(const EVP_MD* algorithm, std::string_view text) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_Digest(text.data(), text.size(), digest.data(), &size, algorithm, nullptr);
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), size});
}

}  // namespace

bool IsDnsLabel(std::string_view name) { return name.size() <= kLabelLength && IsDnsWord(name); }

bool IsDnsSubdomain(std::string_view name) {
  const std::vector<std::string_view> words = absl::StrSplit(name, '.');
  return name.size() <= kSubdomainLength && std::ranges::all_of(words, IsDnsWord);
}

bool IsLabelValue(std::string_view value) {
  if (value.empty()) return true;
  return value.size() <= kLabelLength && absl::ascii_isalnum(value.front()) && absl::ascii_isalnum(value.back()) &&
         std::ranges::all_of(value, [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '.'; });
}

bool IsLabelKey(std::string_view key) {
  const size_t slash = key.find('/');
  const std::string_view name = key.substr(slash + 1);
  return !name.empty() && IsLabelValue(name) &&
         (slash == std::string_view::npos || IsDnsSubdomain(key.substr(0, slash)));
}

bool IsServiceName(std::string_view name) { return IsDnsLabel(name) && absl::ascii_islower(name[0]); }

std::string AsLabelValue(std::string_view value) {
  return IsLabelValue(value) ? std::string(value) : Derive(value, "");
}

std::string AsObjectName(std::string_view stem, std::string_view suffix) {
  const std::string usual = absl::StrCat(stem, suffix);
  return IsDnsSubdomain(usual) ? usual : Derive(stem, suffix);
}

std::string AsServiceName(std::string_view stem, std::string_view suffix) {
  const std::string usual = absl::StrCat(stem, suffix);
  return IsServiceName(usual) ? usual : Derive(stem, suffix);
}

std::string AsStatefulSetName(std::string_view stem, std::string_view suffix) {
  constexpr size_t kLength = 52;
  const std::string usual = absl::StrCat(stem, suffix);
  return IsDnsLabel(usual) && usual.size() <= kLength ? usual : Derive(stem, suffix, kLength);
}

std::string HexSha256(std::string_view text) { return HexDigest(EVP_sha256(), text); }
std::string HexMd5(std::string_view text) { return HexDigest(EVP_md5(), text); }

std::string Base36Digest(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> number;
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), number.data());
  std::string digits;
  while (std::ranges::any_of(number, [](unsigned char byte) { return byte != 0; })) {
    unsigned remainder = 0;
    for (unsigned char& byte : number) {
      const unsigned dividend = remainder * 256 + byte;
      byte = dividend / 36;
      remainder = dividend % 36;
    }
    digits += "0123456789abcdefghijklmnopqrstuvwxyz"[remainder];
  }
  std::ranges::reverse(digits);
  return digits;
}

}  // namespace spark_operator
