#include "steps/status.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

// With these, two histories, the current entry and the conditions stay under 64 KiB of JSON.
constexpr size_t kMaxReasonBytes = 64;
constexpr size_t kMaxMessageBytes = 1024;
constexpr size_t kMaxDriverStatusBytes = 8 << 10;
constexpr size_t kMaxHistoryBytes = 20 << 10;
constexpr size_t kMaxEntries = 48;
constexpr size_t kEntryOverheadBytes = 170;

constexpr std::string_view kWarningsMark = " Warnings: ";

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
  return {Shorten(cause.reason, kMaxReasonBytes), Shorten(cause.message, kMaxMessageBytes)};
}

bool TooLarge(const std::vector<Entry>& history) {
  size_t total = 0;
  if (history.size() > kMaxEntries) return true;
  for (const Entry& entry : history) {
    total += kEntryOverheadBytes + StoredBytes(entry.cause.reason) + StoredBytes(entry.cause.message) +
             StoredBytes(entry.driver_status);
  }
  return total > kMaxHistoryBytes;
}

bool HoldsBack(const Cause& cause) {
  return cause.reason == kSuspended || cause.reason == kNeverFits || IsInLine(cause);
}

bool BeginsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kInitializing; }
bool EndsAttempt(const Entry& entry) { return PhaseOf(entry.state) == Phase::kStopping; }

// Earlier attempts go first, and then the comings and goings of this one's executors.
void Bound(std::vector<Entry>& history) {
  // All of them, since another operator may have written the earlier ones.
  for (Entry& entry : history) {
    entry.cause = Shorten(entry.cause);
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
  Bound(status.history);
  Bound(status.previous_history);
}

void BeginAttempt(Status& status, const Attempt& next, absl::Time at, const Cause& cause, bool trim) {
  status.previous_attempt = std::exchange(status.attempt, next);
  status.previous_history = trim ? std::exchange(status.history, {}) : std::vector<Entry>();
  status.executors.clear();
  status.executor_failures = {};
  Append(status, State::kScheduledToRestart, at, cause);
}

void SetWaiting(Status& status, const std::optional<Cause>& cause, absl::Time now, int64_t position) {
  if (!cause && !status.waiting) return;
  // Until the driver runs, the state's message says it too: not every schema has room for anything else.
  if (status.current().state <= State::kDriverStarted) {
    const Cause now_so = cause.value_or(Cause{"", "Nothing is in the way any more."});
    Reword(status, {now_so.reason, WithWarnings(now_so.message, WarningsOf(status.current()))});
  }
  const bool goes_on = status.waiting && cause && HoldsBack(status.waiting->cause) == HoldsBack(*cause) &&
                       (status.waiting->cause.reason == kSuspended) == (cause->reason == kSuspended);
  const absl::Time since = goes_on ? status.waiting->since : now;
  status.waiting = cause ? std::optional(Waiting{Shorten(*cause), since, position}) : std::nullopt;
}

Cause Suspension() { return {std::string(kSuspended), "The application is suspended, so no driver is launched."}; }

bool IsSuspended(const Status& status) { return status.waiting && status.waiting->cause.reason == kSuspended; }

bool IsHeldBack(const Status& status) { return status.waiting && HoldsBack(status.waiting->cause); }

bool IsInLine(const Cause& cause) { return cause.reason == kQueued || cause.reason == kAdmitted; }

std::string Shortened(std::string_view message) { return Shorten(message, kMaxMessageBytes); }

Cause Shortened(const Cause& cause) { return Shorten(cause); }

void Reword(Status& status, const Cause& cause) { status.history.back().cause = Shorten(cause); }

std::span<const Entry> EntriesSince(const Status& before, const Status& after) {
  if (before.history.empty()) return after.history;
  return {std::ranges::upper_bound(after.history, before.current().key, {}, &Entry::key), after.history.end()};
}

std::string WithWarnings(const std::string& message, std::string_view warnings) {
  return warnings.empty() ? message : absl::StrCat(message, kWarningsMark, warnings);
}

std::string_view WarningsOf(const Entry& entry) {
  const size_t mark = entry.cause.message.rfind(kWarningsMark);
  return mark == std::string::npos ? "" : std::string_view(entry.cause.message).substr(mark + kWarningsMark.size());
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
