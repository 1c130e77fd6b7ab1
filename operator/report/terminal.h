// Formatting for a terminal. Text from manifests and clusters is escaped, so it cannot forge a line or move the cursor.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace spark_operator::report {

// Escapes control characters, Unicode's too, and cuts long text short.
std::string OnOneLine(std::string_view text);
// In UTF-8.
size_t CountCharacters(std::string_view text);

using Row = std::vector<std::string>;
// In columns, each cell on one line.
std::string Table(const std::vector<Row>& rows, std::string_view indent = "");

// In its largest unit that gives at least 2, as in 90s or 3h.
std::string Age(absl::Duration age);

// Seconds as hours, whole or to three digits, as in 1234 or 0.0123.
std::string Hours(double seconds);
// The same with their share of `whole`, as in 12.0 (25%).
std::string HoursOf(double seconds, double whole);
std::string Percent(double part, double whole);
// With two decimals, or as many as show two digits of a small one.
std::string CostText(double cost);

}  // namespace spark_operator::report
