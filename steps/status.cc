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

// The API server writes some characters as six-byte escapes.
size_t StoredBytes(char c) {
  if (c == '"' || c == '\\') return 2;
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
  return {Shorten(cause.reason, kMaxReasonBytes), Shorten(cause.message, kMaxMessageBytes)};
}

bool TooLarge(const std::vector<Entry>& history) {
  size_t total = 0;
  for (const Entry& entry : history) {
    total += kEntryOverheadBytes + StoredBytes(entry.cause.reason) + StoredBytes(entry.cause.message) +
             StoredBytes(entry.driver_status);
  }
  return history.size() > kMaxEntries || total > kMaxHistoryBytes;
}

bool BeginsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kInitializing; }
bool EndsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kStopping; }

// Earlier attempts go first, and then the comings and goings of this one's executors.
void Bound(std::vector<Entry>& history) {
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
  status.history.push_back({.key = key,
                            .state = state,
                            .at = at,
                            .cause = Shorten(cause),
                            .driver_status = StoredBytes(driver_status) <= kMaxDriverStatusBytes ? driver_status : ""});
  status.waiting.reset();
  Bound(status.history);
}

void BeginAttempt(Status& status, const Attempt& next, absl::Time at, const Cause& cause, bool trim) {
  status.previous_attempt = std::exchange(status.attempt, next);
  status.previous_history = trim ? std::exchange(status.history, {}) : std::vector<Entry>();
  Append(status, State::kScheduledToRestart, at, cause);
}

void SetWaiting(Status& status, const std::optional<Cause>& cause, absl::Time now) {
  if (!cause && !status.waiting) return;
  Entry& current = status.history.back();
  // Until the driver runs, the state's message says it too: not every schema has room for anything else.
  if (current.state <= State::kDriverStarted)
    current.cause = Shorten(cause.value_or(Cause{"", "Nothing is in the way any more."}));
  const absl::Time since = status.waiting ? status.waiting->since : now;
  status.waiting = cause ? std::optional(Waiting{Shorten(*cause), since}) : std::nullopt;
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
