#include "operator/apis/apache/history.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "operator/apis/apache/recovery.h"
#include "operator/apis/conditions.h"
#include "operator/apis/stored_messages.h"
#include "steps/events.h"

namespace spark_operator::apis {
namespace {

using steps::Attempt;
using steps::Entry;

constexpr std::pair<const char*, int64_t Attempt::*> kCounters[] = {
    {"id", &Attempt::id},
    {"restartCounter", &Attempt::restarts},
    {"failureRestartCounter", &Attempt::failures},
    {"schedulingFailureRestartCounter", &Attempt::scheduling_failures},
};
// Far below overflow, whatever someone has written into status.
constexpr int64_t kMaxCount = int64_t{1} << 53;

std::optional<Entry> DecodeEntry(const Json& json, int64_t key) {
  const std::optional<steps::State> state = steps::StateNamed(Text(At(json, "currentStateSummary")));
  if (!state) return std::nullopt;
  const Json& driver_status = At(json, "lastObservedDriverStatus");
  steps::Cause cause = DecodeCause(json);
  if (cause.reason.empty()) cause.reason = ReasonOfEndingInMessage(cause.message);
  if (state == steps::State::kSuspended)
    cause.reason =
        At(json, "suspendReason") == "KueueEviction" ? steps::Reason::kKueueEviction : steps::Reason::kSuspended;
  return Entry{.key = key,
               .state = *state,
               .at = Timestamp(At(json, "lastTransitionTime")).value_or(absl::UnixEpoch()),
               .cause = std::move(cause),
               .driver_status = driver_status.is_null() ? "" : Dump(driver_status)};
}

std::vector<Entry> DecodeHistory(const Json& parent) {
  std::vector<Entry> history;
  const Json& entries = At(parent, "stateTransitionHistory");
  if (!entries.is_object()) return history;
  for (const auto& [text, json] : entries.get_ref<const Json::object_t&>()) {
    int64_t key = 0;
    if (!absl::SimpleAtoi(text, &key) || key > kMaxCount) continue;
    if (std::optional<Entry> entry = DecodeEntry(json, key)) history.push_back(*std::move(entry));
  }
  std::ranges::sort(history, {}, &Entry::key);
  return history;
}

Attempt DecodeAttempt(const Json& summary) {
  Attempt attempt;
  for (const auto& [name, counter] : kCounters) {
    attempt.*counter = std::clamp<int64_t>(Integer(At(summary, "attemptInfo", name)).value_or(0), 0, kMaxCount);
  }
  return attempt;
}

Json EncodeEntry(const Entry& entry) {
  Json json;
  json["currentStateSummary"] = steps::NameOf(entry.state);
  json["lastTransitionTime"] = FormatPreciseTimestamp(entry.at);
  if (!entry.cause.reason.empty()) json["reason"] = entry.cause.reason.name();
  if (entry.state == steps::State::kSuspended)
    json["suspendReason"] = entry.cause.reason == steps::Reason::kKueueEviction ? "KueueEviction" : "SpecSuspend";
  if (std::string message = steps::MessageWithWarnings(entry); !message.empty()) json["message"] = std::move(message);
  if (!entry.driver_status.empty()) json["lastObservedDriverStatus"] = ParseJson(entry.driver_status).value_or(Json());
  return json;
}

void EncodeHistory(const std::vector<Entry>& history, Json& parent) {
  for (const Entry& entry : history) parent["stateTransitionHistory"][absl::StrCat(entry.key)] = EncodeEntry(entry);
}

Json EncodeAttempt(const Attempt& attempt) {
  Json summary;
  for (const auto& [name, counter] : kCounters) summary["attemptInfo"][name] = attempt.*counter;
  return summary;
}

}  // namespace

steps::Status DecodeRecord(const Json& stored) {
  steps::Status status{.history = DecodeHistory(stored),
                       .attempt = DecodeAttempt(At(stored, "currentAttemptSummary")),
                       .waiting = DecodeWaiting(stored)};
  const std::optional<Entry> current =
      DecodeEntry(At(stored, "currentState"), status.history.empty() ? 0 : status.current().key + 1);
  if (current && (status.history.empty() || status.current().state != current->state))
    status.history.push_back(*current);
  if (const Json& previous = At(stored, "previousAttemptSummary"); !previous.is_null()) {
    status.previous_attempt = DecodeAttempt(previous);
    status.previous_history = DecodeHistory(previous);
  }
  RecoverWarnings(status);
  return status;
}

StatusSummary SummarizeRecord(const Json& stored) {
  const std::optional<steps::State> state = steps::StateNamed(Text(At(stored, "currentState", "currentStateSummary")));
  return {state ? steps::NameOf(*state) : "", DecodeAttempt(At(stored, "currentAttemptSummary")).id,
          steps::PhaseOf(state.value_or(steps::State::kSubmitted))};
}

bool NeedsNoWrite(const steps::Status& status, const Json& stored) {
  return status.history.empty() || (IsPruned(stored) && SameOncePruned(DecodeRecord(stored), status));
}

Json EncodeRecord(const steps::Status& status, int64_t generation) {
  Json json;
  EncodeHistory(status.history, json);
  json["currentState"] = At(json, "stateTransitionHistory", absl::StrCat(status.current().key));
  json["currentAttemptSummary"] = EncodeAttempt(status.attempt);
  if (status.previous_attempt) {
    json["previousAttemptSummary"] = EncodeAttempt(*status.previous_attempt);
    EncodeHistory(status.previous_history, json["previousAttemptSummary"]);
  }
  json["observedGeneration"] = generation;
  return json;
}

}  // namespace spark_operator::apis
