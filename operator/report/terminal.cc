#include "operator/report/terminal.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::report {

std::string OnOneLine(std::string_view text) {
  constexpr size_t kLongest = 1200;
  std::string line;
  for (const char c : text.substr(0, kLongest))
    line += absl::ascii_iscntrl(c) ? absl::CEscape({&c, 1}) : std::string(1, c);
  return text.size() > kLongest ? line + "..." : line;
}

std::string Table(const std::vector<Row>& rows, std::string_view indent) {
  constexpr size_t kGap = 3;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], OnOneLine(row[i]).size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = OnOneLine(row[i]);
      absl::StrAppend(&line, cell, std::string(widths[i] - cell.size() + kGap, ' '));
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

}  // namespace spark_operator::report
