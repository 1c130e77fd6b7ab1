// Formatting for a terminal. Text from manifests and clusters is escaped, so it cannot forge a line or move the cursor.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace spark_operator::report {

// Escapes control characters, and cuts long text short.
std::string OnOneLine(std::string_view text);

using Row = std::vector<std::string>;
// In columns, each cell on one line.
std::string Table(const std::vector<Row>& rows, std::string_view indent = "");

// In its largest unit that gives at least 2, as in 90s or 3h.
std::string Age(absl::Duration age);

}  // namespace spark_operator::report
