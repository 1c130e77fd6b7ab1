#include "operator/cli/config.h"

#include <algorithm>
#include <functional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "operator/base/files.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"

namespace spark_operator::cli {
namespace {

constexpr std::string_view kPrefix = "spark.kubernetes.operator.";

// Fails with what the value should have been.
using Parser = std::function<absl::Status(const std::string& text, Config& config)>;

struct Setting {
  std::string_view key;
  std::string_view usual;
  Parser parse;
  std::string_view meaning;
};

Parser Number(int Config::* field, int lowest, int highest) {
  return [=](const std::string& text, Config& config) {
    int& number = config.*field;
    if (absl::SimpleAtoi(text, &number) && number >= lowest && number <= highest) return absl::OkStatus();
    return Invalid("a whole number from ", lowest, " to ", highest);
  };
}

Parser Switch(bool Config::* field) {
  return [=](const std::string& text, Config& config) {
    config.*field = absl::EqualsIgnoreCase(text, "true");
    return config.*field || absl::EqualsIgnoreCase(text, "false") ? absl::OkStatus() : Invalid("true or false");
  };
}

// For settings where quietly doing something else would be harmful.
Parser Only(std::string_view allowed, std::string_view description) {
  return [=](const std::string& text, Config&) {
    return absl::EqualsIgnoreCase(text, allowed) ? absl::OkStatus() : Invalid(description);
  };
}

absl::Status ParseName(const std::string& text, Config& config) {
  config.name = text;
  return IsLabelValue(text) ? absl::OkStatus() : Invalid("a label value: up to 63 letters, digits, '-', '_' or '.'");
}

absl::Status ParseNamespaces(const std::string& text, Config& config) {
  std::set<std::string> names;
  for (const std::string_view name : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    names.emplace(absl::StripAsciiWhitespace(name));
  }
  const bool all = names.erase("*") > 0;
  if ((!all && names.empty()) || !std::ranges::all_of(names, IsDnsLabel))
    return Invalid("namespaces between commas, or *");
  if (all) names = {""};
  config.namespaces.assign(names.begin(), names.end());
  return absl::OkStatus();
}

absl::Status ParseSelector(const std::string& text, Config& config) {
  ASSIGN_OR_RETURN(config.selector, LabelSelector::Parse(text));
  return absl::OkStatus();
}

absl::Status ParseTemplateFolder(const std::string& text, Config& config) {
  config.template_folder = text;
  return text.empty() || text.starts_with('/') ? absl::OkStatus() : Invalid("an absolute path");
}

absl::Status ParseLogLevel(const std::string& text, Config& config) {
  constexpr std::string_view kLevels[] = {"debug", "info", "warn", "error"};
  const auto* found = std::ranges::find(kLevels, absl::AsciiStrToLower(text));
  if (found == std::end(kLevels)) return Invalid("debug, info, warn or error");
  config.log_level = static_cast<LogLevel>(found - std::begin(kLevels));
  return absl::OkStatus();
}

std::vector<Setting> Settings() {
  constexpr int kMany = 1'000'000;
  return {
      {"name", "spark-kubernetes-operator", ParseName,
       "The `spark.operator/name` label of the pods that this operator creates and watches"},
      {"watchedNamespaces", "default", ParseNamespaces, "Namespaces between commas, or `*` for all"},
      {"apis", "apache", Only("apache", "apache, the only API that is served"),
       "The API to serve. There is no other value"},
      {"templateDirectory", "", ParseTemplateFolder,
       "The one folder whose [files](submission.md#files) manifests may name. Without it, none"},
      {"reconciler.parallelism", "50", Number(&Config::parallelism, -1, kMany),
       "Applications reconciled at once. 0 or -1 means no limit"},
      {"reconciler.terminationTimeoutSeconds", "10", Number(&Config::termination_timeout_seconds, 0, kMany),
       "How long running reconciles may go on after SIGTERM"},
      {"reconciler.trimStateTransitionHistoryEnabled", "true", Switch(&Config::trim_history),
       "At a restart, move the history into `previousAttemptSummary`"},
      {"reconciler.sidecarGraceSeconds", "30", Number(&Config::sidecar_grace_seconds, 0, kMany),
       "How long the sidecars of a retained driver may run after its outcome"},
      {"reconciler.labelSelector", "", ParseSelector,
       "Serve only the applications and clusters that it [selects](#selecting-by-label)"},
      {"leaderElection.enabled", "false", Only("false", "false: leader election is not supported, so run one replica"),
       "Not supported. `true` is an error"},
      {"api.maxRequestsInFlight", "32", Number(&Config::max_requests_in_flight, 1, kMany),
       "Requests sent at once, and so open connections, watches aside"},
      {"api.requestsPerSecond", "0", Number(&Config::requests_per_second, 0, kMany),
       "A rate limit on requests. 0 means none"},
      {"api.requestBurst", "100", Number(&Config::request_burst, 1, kMany), "Requests allowed at once above that rate"},
      {"api.requestTimeoutSeconds", "30", Number(&Config::request_timeout_seconds, 1, 600),
       "How long to wait for a reply"},
      {"health.probePort", "19091", Number(&Config::probe_port, 0, UINT16_MAX),
       "The port of `/readyz` and `/healthz`. With 0, a free one is chosen and logged"},
      {"log.level", "info", ParseLogLevel, "`debug`, `info`, `warn` or `error`"},
  };
}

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

}  // namespace

absl::StatusOr<Config> LoadConfig(const std::string& file, const std::vector<std::string>& assignments) {
  ASSIGN_OR_RETURN(StringMap values, Gather(file, assignments));
  Config config;
  for (const Setting& setting : Settings()) {
    const std::string key = absl::StrCat(kPrefix, setting.key);
    std::string text(absl::StripAsciiWhitespace(Lookup(values, key)));
    if (text.empty()) text = setting.usual;
    if (const absl::Status wanted = setting.parse(text, config); !wanted.ok()) {
      return Invalid(key, " is \"", text, "\", but must be ", wanted.message());
    }
    values.erase(key);
  }
  for (const auto& [key, value] : values) config.unknown_keys.push_back(key);
  return config;
}

std::string ConfigReference() {
  std::string rows;
  for (const Setting& setting : Settings()) {
    const std::string usual = setting.usual.empty() ? "" : absl::StrCat("`", setting.usual, "`");
    absl::StrAppend(&rows, "| `", setting.key, "` | ", usual, " | ", setting.meaning, " |\n");
  }
  return rows;
}

}  // namespace spark_operator::cli
