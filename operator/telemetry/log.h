// One line on standard error for each message.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "absl/time/time.h"

namespace spark_operator {

enum class LogLevel { kDebug, kInfo, kWarning, kError };
using LogFields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void SetLogLevel(LogLevel lowest);

// `message` is fixed text. Whatever a user or a server wrote goes into `fields`, where it is quoted.
void Log(LogLevel level, std::string_view message, LogFields fields = {});

std::string FormatLogLine(absl::Time time, LogLevel level, std::string_view message, LogFields fields);

}  // namespace spark_operator
