// Keeping secrets out of the log.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace spark_operator {

// The default of Spark's spark.redaction.regex.
inline constexpr std::string_view kUsualSecretPattern = "(?i)secret|password|token|access[.]?key";

inline constexpr std::string_view kRedacted = "*********(redacted)";

// An ECMAScript pattern, which may begin with Java's (?i). Setting one that fails the check changes nothing.
absl::Status CheckSecretPattern(std::string_view pattern);
void SetSecretPattern(std::string_view pattern);

// Masks the credentials of URLs, bearer tokens, and the values in KEY=VALUE and "KEY":"VALUE" whose key matches.
std::string Redact(std::string_view text);

// For what a job prints. It also masks the values in KEY: VALUE, 'KEY': 'VALUE', KEY='VALUE' and --KEY VALUE.
std::string RedactOutput(std::string_view text);

bool IsSecretKey(std::string_view key);

// Masks the whole value if it or its key matches the pattern, as Spark does.
std::string RedactSetting(std::string_view key, std::string_view value);

}  // namespace spark_operator
