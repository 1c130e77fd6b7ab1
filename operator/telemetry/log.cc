#include "operator/telemetry/log.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "operator/base/json.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator {
namespace {

constexpr size_t kMaxValueBytes = 2048;

LogLevel lowest_level = LogLevel::kInfo;
LogFormat chosen_format = LogFormat::kText;

std::string AsText(const std::string& value) {
  const auto is_special = [](char c) { return !absl::ascii_isgraph(c) || c == '"' || c == '='; };
  const bool plain = !value.empty() && std::ranges::none_of(value, is_special);
  return plain ? value : absl::StrCat("\"", absl::Utf8SafeCEscape(value), "\"");
}

}  // namespace

void ConfigureLog(LogLevel lowest, LogFormat format) {
  lowest_level = lowest;
  chosen_format = format;
}

void Log(LogLevel level, std::string_view message, LogFields fields) {
  if (level < lowest_level) return;
  const std::string line = FormatLogLine(chosen_format, absl::Now(), level, message, fields);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void LogAbout(const LogSubject& subject, LogLevel level, std::string_view message, LogFields fields) {
  const std::string attempt = absl::StrCat(subject.attempt);
  std::vector<LogFields::value_type> all = {
      {"kind", subject.kind}, {"namespace", subject.ns}, {"name", subject.name}, {"attempt", attempt}};
  all.insert(all.end(), fields.begin(), fields.end());
  Log(level, message, all);
}

std::string FormatLogLine(LogFormat format, absl::Time time, LogLevel level, std::string_view message,
                          LogFields fields) {
  constexpr std::array kLevels = {"DEBUG", "INFO", "WARN", "ERROR"};
  const char* level_name = kLevels[static_cast<size_t>(level)];
  const std::string when = absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", time, absl::UTCTimeZone());
  const bool as_json = format == LogFormat::kJson;
  std::string line =
      as_json ? absl::StrCat(R"({"time":")", when, R"(","level":")", level_name, R"(","message":)", Dump(message))
              : absl::StrCat(when, " ", level_name, " ", message);
  for (const auto& [key, whole] : fields) {
    // Redact before truncating, which could remove the text that marks a secret.
    const std::string value = Redact(whole).substr(0, kMaxValueBytes);
    absl::StrAppend(
        &line, as_json ? absl::StrCat(",\"", key, "\":", Dump(value)) : absl::StrCat(" ", key, "=", AsText(value)));
  }
  return line + (as_json ? "}\n" : "\n");
}

}  // namespace spark_operator
