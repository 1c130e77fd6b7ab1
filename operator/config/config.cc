#include "operator/config/config.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "operator/base/files.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"

namespace spark_operator::config {
namespace {

absl::StatusOr<StringMap> ReadValues(const std::string& file, const std::vector<std::string>& assignments) {
  StringMap values;
  if (!file.empty()) {
    const absl::StatusOr<std::string> text = ReadFile(file);
    if (!text.ok()) return Within("--config", text.status());
    absl::StatusOr<StringMap> properties = ReadProperties(*text);
    if (!properties.ok()) return Within(file, properties.status());
    values = *std::move(properties);
  }
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
      return Invalid("--conf ", assignment, ": must have the form KEY=VALUE");
    values[std::string(absl::StripAsciiWhitespace(assignment.substr(0, equals)))] = assignment.substr(equals + 1);
  }
  return values;
}

const Setting* SettingWithKey(std::string_view whole_key) {
  const auto found = std::ranges::find(Settings(), whole_key, &Setting::WholeKey);
  return found == Settings().end() ? nullptr : &*found;
}

void ListIgnoredKeys(const StringMap& values, Config& config) {
  for (const auto& [key, value] : values) {
    if (SettingWithKey(key) == nullptr)
      (IsApacheOnlyKey(key) ? config.apache_only_keys : config.unknown_keys).push_back(key);
  }
}

absl::Status CheckLeaseTimes(const Config& config) {
  if (!config.elects_leader || config.leads_for_life) return absl::OkStatus();
  const std::string deadline =
      absl::StrCat(kKeyPrefix, "leaderElection.renewDeadlineSeconds is \"", config.renew_deadline_seconds, "\"");
  if (config.renew_deadline_seconds >= config.lease_seconds)
    return Invalid(deadline, ", but must be less than leaseDurationSeconds, which is ", config.lease_seconds);
  if (config.renew_deadline_seconds <= 1.2 * config.retry_seconds)
    return Invalid(deadline, ", but must be over 1.2 times retryPeriodSeconds, which is ", config.retry_seconds);
  return absl::OkStatus();
}

absl::StatusOr<Config> Parse(StringMap values) {
  Config config = {.given = std::move(values)};
  for (const Setting& setting : Settings()) {
    std::string text(absl::StripAsciiWhitespace(Lookup(config.given, setting.WholeKey())));
    if (text.empty()) text = setting.default_value;
    if (const absl::Status wanted = setting.parse(text, config); !wanted.ok()) {
      return Invalid(setting.WholeKey(), " is \"", text, "\", but must be ", wanted.message());
    }
  }
  RETURN_IF_ERROR(CheckLeaseTimes(config));
  if (config.IsGiven("watchedNamespaceSelector") && !config.IsGiven("watchedNamespaces")) config.namespaces.clear();
  if (!config.IsGiven("dynamicConfig.selector")) {
    ASSIGN_OR_RETURN(config.reload_selector,
                     LabelSelector::Parse("app.kubernetes.io/name=" + config.name +
                                          ",app.kubernetes.io/component=operator-dynamic-config-overrides"));
  }
  return config;
}

}  // namespace

bool Config::IsGiven(std::string_view key) const {
  return !absl::StripAsciiWhitespace(Lookup(given, absl::StrCat(kKeyPrefix, key))).empty();
}

spark::TemplateReader Config::TemplateReader() const {
  if (template_folder.empty()) return {};
  return std::bind_front(ReadFileInside, template_folder);
}

absl::StatusOr<Config> LoadConfig(const std::string& file, const std::vector<std::string>& assignments) {
  ASSIGN_OR_RETURN(const StringMap values, ReadValues(file, assignments));
  ASSIGN_OR_RETURN(Config config, Parse(values));
  ListIgnoredKeys(values, config);
  return config;
}

absl::StatusOr<Config> WithOverrides(const Config& base, const StringMap& overrides) {
  StringMap values = base.given;
  std::vector<std::string> restart_only_keys;
  for (const auto& [key, value] : overrides) {
    const Setting* setting = SettingWithKey(key);
    if (setting == nullptr || absl::StripAsciiWhitespace(value).empty()) continue;
    if (setting->is_hot) {
      values[key] = value;
    } else {
      restart_only_keys.push_back(key);
    }
  }
  ASSIGN_OR_RETURN(Config config, Parse(std::move(values)));
  ListIgnoredKeys(overrides, config);
  config.restart_only_keys = std::move(restart_only_keys);
  return config;
}

void ConfigureLogging(const Config& config) {
  ConfigureLog(config.log_level, config.logs_json ? LogFormat::kJson : LogFormat::kText);
  for (const std::string& key : config.unknown_keys)
    Log(LogLevel::kWarning, "ignoring an unknown setting", {{"key", key}});
  for (const std::string& key : config.restart_only_keys)
    Log(LogLevel::kWarning, "ignoring a setting that cannot change while the operator runs", {{"key", key}});
  for (const std::string& key : config.apache_only_keys)
    Log(LogLevel::kInfo, "ignoring a setting that only Apache's operator needs", {{"key", key}});
}

std::string ConfigReference() {
  std::string rows = "| Key | Default | Hot | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : Settings()) {
    const std::string value = absl::StrReplaceAll(setting.default_value, {{"|", "\\|"}});
    absl::StrAppend(&rows, "| `", setting.key, "` | ", value.empty() ? "" : absl::StrCat("`", value, "`"), " | ",
                    setting.is_hot ? "yes" : "", " | ", setting.meaning, " |\n");
  }
  return rows;
}

}  // namespace spark_operator::config
