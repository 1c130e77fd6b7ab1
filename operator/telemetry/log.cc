#include "operator/telemetry/log.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace spark_operator {
namespace {

LogLevel lowest_level = LogLevel::kInfo;

bool NeedsQuotes(std::string_view value) {
  return value.empty() ||
         std::ranges::any_of(value, [](char c) { return !absl::ascii_isgraph(c) || c == '"' || c == '='; });
}

}  // namespace

void SetLogLevel(LogLevel lowest) { lowest_level = lowest; }

void Log(LogLevel level, std::string_view message, LogFields fields) {
  if (level < lowest_level) return;
  const std::string line = FormatLogLine(absl::Now(), level, message, fields);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string FormatLogLine(absl::Time time, LogLevel level, std::string_view message, LogFields fields) {
  constexpr std::array kLevels = {"DEBUG", "INFO", "WARN", "ERROR"};
  constexpr size_t kMaxValueBytes = 2048;
  std::string line = absl::StrCat(absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ ", time, absl::UTCTimeZone()),
                                  kLevels[static_cast<size_t>(level)], " ", message);
  for (const auto& [key, whole] : fields) {
    const std::string_view value = whole.substr(0, kMaxValueBytes);
    absl::StrAppend(&line, " ", key, "=",
                    NeedsQuotes(value) ? absl::StrCat("\"", absl::Utf8SafeCEscape(value), "\"") : std::string(value));
  }
  return line + "\n";
}

}  // namespace spark_operator
