// The settings that choose which Kubernetes Events are sent.

#include <algorithm>
#include <regex>

#include "operator/config/settings.h"

namespace spark_operator::config {
namespace {

absl::Status ParseEventsEnabled(const std::string& text, Config& config) {
  return text.empty() ? absl::OkStatus() : ParseSwitch(text, config.events_enabled.emplace());
}

// As in Apache's operator, an item that is no regular expression stops nothing else from working.
absl::Status ParseExcludedReasons(const std::string& text, Config& config) {
  std::vector<std::regex> patterns;
  for (const std::string& item : ParseList(text)) {
    try {
      patterns.emplace_back(item);
    } catch (const std::regex_error&) {
      Log(LogLevel::kWarning, "events.excludedReasons has an item that is no regular expression", {{"item", item}});
    }
  }
  if (patterns.empty()) return absl::OkStatus();
  config.excludes_event = [patterns = std::move(patterns)](std::string_view reason) {
    return std::ranges::any_of(
        patterns, [&](const std::regex& each) { return std::regex_match(reason.begin(), reason.end(), each); });
  };
  return absl::OkStatus();
}

}  // namespace

std::vector<Setting> EventSettings() {
  return {
      {.key = "events.enabled",
       .parse = ParseEventsEnabled,
       .meaning = "`true` for an [Event](sparkapplication.md#events) for each state, and `false` for none. Without it, "
                  "the usual few",
       .is_hot = true},
      {.key = "events.excludedReasons",
       .parse = ParseExcludedReasons,
       .meaning = "Regular expressions between commas. An Event whose whole reason matches one is not sent",
       .is_hot = true}};
}

}  // namespace spark_operator::config
