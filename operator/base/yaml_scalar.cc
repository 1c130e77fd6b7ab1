#include "operator/base/yaml_scalar.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"

namespace spark_operator {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, text);
}

std::optional<Json> WholeNumber(std::string_view digits) {
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char letter = absl::ascii_tolower(digits[1]);
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    digits.remove_prefix(base != 8 || letter == 'o' ? 2 : 1);
  }
  uint64_t size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, base);
  if (error != std::errc() || end != digits.end() || (negative && size > uint64_t{1} << 63)) return std::nullopt;
  return negative ? Json(static_cast<int64_t>(-size)) : Json(size);
}

std::optional<Json> Fraction(std::string_view digits) {
  double number = 0;
  if (digits.find_first_not_of("0123456789+-.eE") != std::string_view::npos || !absl::SimpleAtod(digits, &number) ||
      !std::isfinite(number)) {
    return std::nullopt;
  }
  return WholeIfExact(number);
}

}  // namespace

Json WholeIfExact(double number) {
  return number == std::trunc(number) && std::abs(number) < 9e18 ? Json(static_cast<int64_t>(number)) : Json(number);
}

Json ResolvePlainScalar(const std::string& text) {
  if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) return nullptr;
  if (IsOneOf(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"})) return true;
  if (IsOneOf(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"})) return false;
  if (IsOneOf(text, {".nan", ".NaN", ".NAN"})) return std::numeric_limits<double>::quiet_NaN();
  if (IsOneOf(text.substr(text[0] == '+' || text[0] == '-'), {".inf", ".Inf", ".INF"})) {
    return std::numeric_limits<double>::infinity();
  }
  if (!std::string_view("+-.0123456789").contains(text[0])) return text;
  const std::string digits = absl::StrReplaceAll(text, {{"_", ""}});
  return WholeNumber(digits).or_else([&] { return Fraction(digits); }).value_or(Json(text));
}

}  // namespace spark_operator
