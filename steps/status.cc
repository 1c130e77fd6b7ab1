#include "steps/status.h"

#include <algorithm>
#include <ranges>

namespace spark_operator::steps {
namespace {

// With these, two histories, the current entry and the conditions stay under 64 KiB of JSON.
constexpr size_t kMaxReasonBytes = 64;
constexpr size_t kMaxMessageBytes = 1024;
constexpr size_t kMaxDriverStatusBytes = 8 << 10;
constexpr size_t kMaxHistoryBytes = 20 << 10;
constexpr size_t kMaxEntries = 48;
constexpr size_t kEntryOverheadBytes = 170;

// For the words that join a message and its warnings, where an API stores both in one field.
constexpr size_t kWarningsOverheadBytes = 11;

// The API server writes some characters as six-byte escapes.
size_t StoredBytes(char c) {
  if (c == '"' || c == '\\') return 2;
  if (c == '\xE2') return 4;  // It may begin a line or paragraph separator.
  return static_cast<unsigned char>(c) < 0x20 || c == '<' || c == '>' || c == '&' ? 6 : 1;
}

size_t StoredBytes(std::string_view text) {
  size_t total = 0;
  for (const char c : text) total += StoredBytes(c);
  return total;
}

std::string Shorten(std::string_view text, size_t limit) {
  if (StoredBytes(text) <= limit) return std::string(text);
  size_t length = 0;
  for (size_t total = 3; (total += StoredBytes(text[length])) <= limit;) ++length;
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;  // Never inside a UTF-8 character.
  return std::string(text.substr(0, length)) + "...";
}

Cause Shorten(const Cause& cause) {
  return {Reason::Named(Shorten(cause.reason.name(), kMaxReasonBytes)), Shorten(cause.message, kMaxMessageBytes)};
}

// The warnings get the room that the message leaves.
void ShortenText(Entry& entry) {
  entry.cause = Shorten(entry.cause);
  if (entry.warnings.empty()) return;
  const size_t used = StoredBytes(entry.cause.message) + kWarningsOverheadBytes;
  entry.warnings = used + 3 < kMaxMessageBytes ? Shorten(entry.warnings, kMaxMessageBytes - used) : "";
}

bool TooLarge(const std::vector<Entry>& history) {
  size_t total = 0;
  if (history.size() > kMaxEntries) return true;
  for (const Entry& entry : history) {
    total += kEntryOverheadBytes + StoredBytes(entry.cause.reason.name()) + StoredBytes(entry.cause.message) +
             StoredBytes(entry.driver_status);
    if (!entry.warnings.empty()) total += kWarningsOverheadBytes + StoredBytes(entry.warnings);
  }
  return total > kMaxHistoryBytes;
}

bool HoldsBack(const Cause& cause) {
  return cause.reason == Reason::kSuspended || cause.reason == Reason::kExceedsQueueLimit || IsInLine(cause) ||
         cause.reason == Reason::kRestored || cause.reason == Reason::kAwaitingEarlierTry ||
         cause.reason == Reason::kPolicyInvalid || cause.reason == Reason::kPolicyUnreadable ||
         cause.reason == Reason::kKueueAdmissionPending || cause.reason == Reason::kKueueAdmissionRequestFailed;
}

bool BeginsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kInitializing; }
bool EndsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kStopping; }

// Drops the entries of earlier attempts first, and then those that only follow the number of ready executors.
void Bound(std::vector<Entry>& history) {
  // Every entry is shortened, since another operator may have written the earlier ones.
  for (Entry& entry : history) {
    ShortenText(entry);
    if (StoredBytes(entry.driver_status) > kMaxDriverStatusBytes) entry.driver_status.clear();
  }
  while (TooLarge(history)) {
    const auto attempt = std::ranges::find_last_if(history, BeginsAttempt).begin();
    // The entry before the attempt's first is the ending that its back-off depends on.
    auto victim = history.begin();
    if (attempt == history.end() || attempt - history.begin() <= 1) {
      victim = std::find_if(history.begin(), history.end() - 1, [](const Entry& entry) {
        return entry.state > State::kDriverReady && PhaseOf(entry.state) <= Phase::kRunning;
      });
      if (victim == history.end() - 1) victim = history.begin();
    }
    if (history.size() == 1) return;
    history.erase(victim);
  }
}

}  // namespace

void Append(Status& status, State state, absl::Time at, const Cause& cause, const std::string& driver_status) {
  const std::vector<Entry>& last = status.history.empty() ? status.previous_history : status.history;
  const int64_t key = last.empty() ? 0 : last.back().key + 1;
  status.history.push_back({.key = key, .state = state, .at = at, .cause = cause, .driver_status = driver_status});
  status.waiting.reset();
  if (PhaseOf(state) >= Phase::kStopping) {
    status.queue.reset();
    status.held_executors = 0;
  }
  Bound(status.history);
  Bound(status.previous_history);
}

void BeginAttempt(Status& status, const Attempt& next, absl::Time at, const Cause& cause, bool trim, State first) {
  status.previous_attempt = std::exchange(status.attempt, next);
  status.previous_history = trim ? std::exchange(status.history, {}) : std::vector<Entry>();
  status.executors.clear();
  status.executor_failures = {};
  status.driver_uid.clear();
  status.usage.measured.reset();
  Append(status, first, at, cause);
}

void SetWaiting(Status& status, const std::optional<Cause>& cause, absl::Time now, Admission admission,
                int64_t position) {
  if (!cause && !status.waiting) return;
  if (ShowsWaitInMessage(status.current().state))
    SetCause(status, cause.value_or(Cause{.message = "Nothing is in the way any more."}));
  const bool is_same_wait = status.waiting && cause && HoldsBack(status.waiting->cause) == HoldsBack(*cause) &&
                            IsSuspended(status) == (cause->reason == Reason::kSuspended);
  const absl::Time since = is_same_wait ? status.waiting->since.value_or(now) : now;
  status.waiting = cause ? std::optional(Waiting{Shorten(*cause), since, admission, position}) : std::nullopt;
}

Cause Suspension() { return {Reason::kSuspended, "The application is suspended, so no driver is launched."}; }

bool IsSuspended(const Status& status) { return status.waiting && status.waiting->cause.reason == Reason::kSuspended; }

bool IsInSuspended(const Status& status) {
  return !status.history.empty() && status.current().state == State::kSuspended;
}

bool IsHeldBack(const Status& status) { return status.waiting && HoldsBack(status.waiting->cause); }

bool IsInLine(const Cause& cause) { return cause.reason == Reason::kQueued || cause.reason == Reason::kAdmitted; }

std::string Shortened(std::string_view message) { return Shorten(message, kMaxMessageBytes); }

Cause Shortened(const Cause& cause) { return Shorten(cause); }

void SetCause(Status& status, const Cause& cause) {
  status.history.back().cause = cause;
  ShortenText(status.history.back());
}

void SetWarnings(Status& status, std::string warnings) {
  status.history.back().warnings = std::move(warnings);
  ShortenText(status.history.back());
}

std::span<const Entry> EntriesSince(const Status& before, const Status& after) {
  if (before.history.empty()) return after.history;
  return {std::ranges::upper_bound(after.history, before.current().key, {}, &Entry::key), after.history.end()};
}

const Entry* CurrentLaunch(const Status& status) {
  for (const Entry& entry : std::views::reverse(status.history)) {
    if (entry.state == State::kDriverRequested) return &entry;
    if (BeginsAttempt(entry)) break;
  }
  return nullptr;
}

const Entry* PreviousEnding(const Status& status) {
  for (const std::vector<Entry>* history : {&status.history, &status.previous_history}) {
    const auto found = std::ranges::find_last_if(*history, EndsAttempt);
    if (!found.empty()) return &found.front();
  }
  return nullptr;
}

const Entry* CurrentEnding(const Status& status) {
  for (const Entry& entry : std::views::reverse(status.history)) {
    if (PhaseOf(entry.state) != Phase::kTerminated) return EndsAttempt(entry) ? &entry : nullptr;
  }
  return nullptr;
}

}  // namespace spark_operator::steps
