#include "operator/pods/log_tail.h"

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator::pods {
namespace {

std::string AsOneLine(const Json& text) { return absl::StrReplaceAll(Text(text), {{"\n", " "}}); }

void AddSecret(std::string_view key, const Json& value, std::vector<std::string>& secrets) {
  // Shorter ones, such as "true", would mask much that is no secret.
  constexpr size_t kShortestSecret = 6;
  if (Text(value).size() >= kShortestSecret && IsSecretKey(key)) secrets.push_back(Text(value));
}

void CollectSecrets(const Json& value, std::vector<std::string>& secrets) {
  for (const Json& item : Items(value)) CollectSecrets(item, secrets);
  if (!value.is_object()) return;
  AddSecret(Text(At(value, "name")), At(value, "value"), secrets);
  for (const auto& [key, child] : value.get_ref<const Json::object_t&>()) {
    // These name a Secret, or the folder where it is mounted.
    const bool is_reference = key.starts_with("secret") || key.contains(".secrets.") || key.ends_with("Secrets");
    if (!is_reference) AddSecret(key, child, secrets);
    CollectSecrets(child, secrets);
  }
}

}  // namespace

std::string KeptLogKey(int64_t attempt, std::string_view executor_id) {
  return absl::StrCat("attempt-", attempt, executor_id.empty() ? "-driver" : "-executor-", executor_id, ".log");
}

int64_t AttemptOfKeptLog(std::string_view key) {
  int64_t attempt = 0;
  return absl::ConsumePrefix(&key, "attempt-") && absl::SimpleAtoi(key.substr(0, key.find('-')), &attempt) ? attempt
                                                                                                           : 0;
}

std::string_view LastLines(std::string_view log, size_t bytes) {
  if (log.size() <= bytes) return log;
  const size_t line_end = log.find('\n', log.size() - bytes - 1);
  return log.substr(line_end < log.size() - 1 ? line_end + 1 : log.size() - bytes);
}

std::string AsPlainLog(std::string_view log) {
  std::string plain;
  for (const std::string_view line : absl::StrSplit(log, '\n')) {
    const Json record = line.starts_with("{\"") ? ParseJson(line).value_or(Json()) : Json();
    if (!record.contains("ts") || !record.contains("level")) {
      absl::StrAppend(&plain, line, "\n");
      continue;
    }
    absl::StrAppend(&plain, Text(At(record, "ts")), " ", Text(At(record, "level")), " ", Text(At(record, "logger")),
                    ": ", AsOneLine(At(record, "msg")), "\n");
    if (const Json& exception = At(record, "exception"); exception.is_object())
      absl::StrAppend(&plain, Text(At(exception, "class")), ": ", AsOneLine(At(exception, "msg")), "\n\t... more\n");
  }
  return plain;
}

std::vector<std::string> SecretValues(const Json& spec) {
  std::vector<std::string> secrets;
  CollectSecrets(spec, secrets);
  return secrets;
}

std::string RedactLog(std::string_view log, std::span<const std::string> secrets) {
  std::vector<std::pair<std::string_view, std::string_view>> masks;
  for (const std::string& secret : secrets) masks.emplace_back(secret, kRedacted);
  return Text(ParseJson(Dump(RedactOutput(absl::StrReplaceAll(log, masks)))).value_or(Json()));
}

}  // namespace spark_operator::pods
