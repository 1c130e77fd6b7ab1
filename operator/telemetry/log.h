// One line on standard error for each message.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/time/time.h"
#include "absl/types/span.h"

namespace spark_operator {

enum class LogLevel { kDebug, kInfo, kWarning, kError };
enum class LogFormat { kText, kJson };
using LogFields = absl::Span<const std::pair<std::string_view, std::string_view>>;

void ConfigureLog(LogLevel lowest, LogFormat format);

// `message` is our own text. Whatever a user or a server wrote goes into `fields`, where it is redacted and quoted.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

struct LogSubject {
  std::string_view kind;
  std::string_view ns;
  std::string_view name;
  int64_t attempt = 0;
};
// For every line about one application or cluster.
void LogAbout(const LogSubject& subject, LogLevel level, std::string_view message, LogFields fields = {});

std::string FormatLogLine(LogFormat format, absl::Time time, LogLevel level, std::string_view message,
                          LogFields fields);

}  // namespace spark_operator
