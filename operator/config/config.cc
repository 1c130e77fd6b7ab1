#include "operator/config/config.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "operator/base/files.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"

namespace spark_operator::cli {
namespace {

absl::StatusOr<StringMap> Gather(const std::string& file, const std::vector<std::string>& assignments) {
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

const Setting* FindSetting(std::string_view whole_key) {
  const auto found = std::ranges::find(Settings(), whole_key, &Setting::WholeKey);
  return found == Settings().end() ? nullptr : &*found;
}

void SortOutStrangers(const StringMap& values, Config& config) {
  for (const auto& [key, value] : values) {
    if (FindSetting(key) == nullptr) (IsNeedless(key) ? config.needless_keys : config.unknown_keys).push_back(key);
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
    if (text.empty()) text = setting.usual;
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

absl::StatusOr<Config> LoadConfig(const std::string& file, const std::vector<std::string>& assignments) {
  ASSIGN_OR_RETURN(const StringMap values, Gather(file, assignments));
  ASSIGN_OR_RETURN(Config config, Parse(values));
  SortOutStrangers(values, config);
  return config;
}

absl::StatusOr<Config> WithOverrides(const Config& base, const StringMap& overrides) {
  StringMap values = base.given;
  std::vector<std::string> fixed_keys;
  for (const auto& [key, value] : overrides) {
    const Setting* setting = FindSetting(key);
    if (setting == nullptr || absl::StripAsciiWhitespace(value).empty()) continue;
    if (setting->is_hot) {
      values[key] = value;
    } else {
      fixed_keys.push_back(key);
    }
  }
  ASSIGN_OR_RETURN(Config config, Parse(std::move(values)));
  SortOutStrangers(overrides, config);
  config.fixed_keys = std::move(fixed_keys);
  return config;
}

std::string ConfigReference() {
  std::string rows = "| Key | Default | Hot | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : Settings()) {
    const std::string usual = absl::StrReplaceAll(setting.usual, {{"|", "\\|"}});
    absl::StrAppend(&rows, "| `", setting.key, "` | ", usual.empty() ? "" : absl::StrCat("`", usual, "`"), " | ",
                    setting.is_hot ? "yes" : "", " | ", setting.meaning, " |\n");
  }
  return rows;
}

}  // namespace spark_operator::cli
