#include "operator/base/quantity.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"

namespace spark_operator {

std::optional<double> ParseQuantity(std::string_view text) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"n", 1e-9},    {"u", 1e-6},    {"m", 1e-3},    {"", 1},       {"k", 1e3},     {"M", 1e6},
      {"G", 1e9},     {"T", 1e12},    {"P", 1e15},    {"E", 1e18},   {"Ki", 0x1p10}, {"Mi", 0x1p20},
      {"Gi", 0x1p30}, {"Ti", 0x1p40}, {"Pi", 0x1p50}, {"Ei", 0x1p60}};
  const size_t digits = std::min(text.find_first_not_of("+-.0123456789"), text.size());
  const std::string_view unit = text.substr(digits);
  double number = 0;
  if (!absl::SimpleAtod(text.substr(0, digits), &number)) return std::nullopt;
  for (const auto& [name, factor] : kUnits) {
    if (unit == name) return number * factor;
  }
  int exponent = 0;
  if ((unit[0] != 'e' && unit[0] != 'E') || !absl::SimpleAtoi(unit.substr(1), &exponent)) return std::nullopt;
  return number * std::pow(10.0, exponent);
}

}  // namespace spark_operator
