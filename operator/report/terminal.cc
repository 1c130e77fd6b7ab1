#include "operator/report/terminal.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace spark_operator::report {
namespace {

// The length of the control character with which `text` begins, or 0. Beyond ASCII those are U+0080 to U+009F, which
// terminals obey too, and the ones that break a line or change the direction of writing.
size_t ControlLength(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kRanges[] = {
      {"\xC2\x80", "\xC2\x9F"}, {"\xE2\x80\xA8", "\xE2\x80\xAE"}, {"\xE2\x81\xA6", "\xE2\x81\xA9"}};
  if (absl::ascii_isascii(text.front())) return absl::ascii_iscntrl(text.front()) ? 1 : 0;
  for (const auto& [first, last] : kRanges) {
    if (const std::string_view head = text.substr(0, first.size()); head >= first && head <= last) return head.size();
  }
  return 0;
}

std::string WithDigits(double number, int digits, int least_decimals) {
  constexpr int kMostDecimals = 6;
  const int before_point = number > 0 ? static_cast<int>(std::floor(std::log10(number))) + 1 : digits;
  const std::string text =
      absl::StrFormat("%.*f", std::clamp(digits - before_point, least_decimals, kMostDecimals), number);
  return text == "0.000000" ? absl::StrFormat("%.*f", least_decimals, 0.0) : text;
}

}  // namespace

std::string OnOneLine(std::string_view text) {
  constexpr size_t kLongest = 1200;
  std::string line;
  for (std::string_view rest = text.substr(0, kLongest); !rest.empty();) {
    const size_t control = ControlLength(rest);
    line += control > 0 ? absl::CEscape(rest.substr(0, control)) : std::string(1, rest.front());
    rest.remove_prefix(std::max<size_t>(control, 1));
  }
  return text.size() > kLongest ? line + "..." : line;
}

size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string Table(const std::vector<Row>& rows, std::string_view indent) {
  constexpr size_t kGap = 3;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], CountCharacters(OnOneLine(row[i])));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = OnOneLine(row[i]);
      absl::StrAppend(&line, cell, std::string(widths[i] - CountCharacters(cell) + kGap, ' '));
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

std::string Age(absl::Duration age) {
  for (const auto& [unit, letter] :
       {std::pair(absl::Hours(24), "d"), std::pair(absl::Hours(1), "h"), std::pair(absl::Minutes(1), "m")}) {
    if (age / unit >= 2) return absl::StrCat(age / unit, letter);
  }
  return absl::StrCat(std::max<int64_t>(absl::ToInt64Seconds(age), 0), "s");
}

std::string Hours(double seconds) { return WithDigits(seconds / 3600, 3, 0); }

std::string HoursOf(double seconds, double whole) {
  return absl::StrCat(Hours(seconds), " (", Percent(seconds, whole), ")");
}

std::string Percent(double part, double whole) {
  return absl::StrFormat("%.0f%%", whole > 0 ? 100 * part / whole : 0.0);
}

std::string CostText(double cost) { return WithDigits(cost, 2, 2); }

}  // namespace spark_operator::report
