// An application's record, which is all that the operator remembers across a restart.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "observers/pod.h"
#include "steps/state.h"

namespace spark_operator::steps {

using observers::Cause;

struct Entry {
  int64_t key = 0;  // Rises across attempts, and is never reused.
  State state = State::kSubmitted;
  absl::Time at;
  Cause cause;
  std::string driver_status;  // Opaque here.

  bool operator==(const Entry&) const = default;
};

struct Attempt {
  int64_t id = 0;
  int64_t restarts = 0;
  int64_t failures = 0;
  int64_t scheduling_failures = 0;

  bool operator==(const Attempt&) const = default;
};

// Reasons for waiting that are no fault.
inline constexpr std::string_view kSuspended = "Suspended";
inline constexpr std::string_view kDriverTerminating = "DriverTerminating";
inline constexpr std::string_view kBackingOff = "BackingOff";
inline constexpr std::string_view kQueued = "Queued";
inline constexpr std::string_view kAdmitted = "Admitted";
// It asks for more than its queue ever has.
inline constexpr std::string_view kNeverFits = "ExceedsQueueLimit";
// How the message of a failed launch begins. Stored statuses are recognised by it.
inline constexpr std::string_view kLaunchRefused = "The driver cannot be created: ";
// Why an attempt begins after a suspension.
inline constexpr std::string_view kResuming = "Resuming";

Cause Suspension();

struct Waiting {
  Cause cause;
  absl::Time since;
  int64_t position = 0;  // In the queue.

  bool operator==(const Waiting&) const = default;
};

// Since the spec last changed, with the current attempt.
struct Tally {
  int64_t submissions = 0;  // Launches, failed ones too.
  int64_t executions = 0;
  std::optional<absl::Time> last_submission;

  bool operator==(const Tally&) const = default;
};

struct Executor {
  enum class State { kPending, kRunning, kCompleted, kFailed, kUnknown };
  State state = State::kPending;
  std::string failure;  // For people. It is not stored.

  bool live() const { return state == State::kPending || state == State::kRunning; }
  bool ended() const { return state == State::kCompleted || state == State::kFailed; }
  bool operator==(const Executor& other) const { return state == other.state; }
};
using Executors = std::map<std::string, Executor>;  // By the pod's name.

// Of the current attempt.
struct ExecutorFailures {
  int64_t count = 0;
  int64_t out_of_memory = 0;
  Cause last;
  std::vector<int64_t> counted;  // The rising ids of those whose pods may be seen again.

  bool operator==(const ExecutorFailures&) const = default;
};

// How often a role's memory has been multiplied.
struct MemoryRaises {
  int64_t driver = 0;
  int64_t executors = 0;

  bool operator==(const MemoryRaises&) const = default;
};

struct Retries {
  int64_t disruptions = 0;
  MemoryRaises raises;
  // How the current attempt ended. Its pod is gone by the time that the next begins.
  bool was_disrupted = false;
  std::optional<int64_t> exit_code;

  bool operator==(const Retries&) const = default;
};

struct Status {
  std::vector<Entry> history;  // Oldest first. Empty until the first write.
  Attempt attempt;
  std::optional<Attempt> previous_attempt;
  std::vector<Entry> previous_history;
  std::optional<Waiting> waiting;
  ExecutorFailures executor_failures;

  // These are kept only where the policy asks for them.
  std::string spec;  // The digest that this attempt stands for. Empty if another operator launched it.
  Tally tally;
  Executors executors;
  Retries retries;
  std::optional<absl::Time> first_launch;

  const Entry& current() const { return history.back(); }
  Phase phase() const { return history.empty() ? Phase::kInitializing : PhaseOf(current().state); }
  bool operator==(const Status&) const = default;
};

// Adds an entry. Messages are shortened, and entries dropped from the middle, to keep status small.
void Append(Status& status, State state, absl::Time at, const Cause& cause, const std::string& driver_status = "");

// Begins the next attempt's record. With `trim` the old history moves out of the main one.
void BeginAttempt(Status& status, const Attempt& next, absl::Time at, const Cause& cause, bool trim);

// Sets or clears what the application is waiting for.
void SetWaiting(Status& status, const std::optional<Cause>& cause, absl::Time now, int64_t position = 0);

bool IsSuspended(const Status& status);
// By a suspension or by the queue, so that no launch is being tried.
bool IsHeldBack(const Status& status);
// It waits its turn, or has just had it, which is no trouble.
bool IsInLine(const Cause& cause);

// To the length that a message may have in status.
std::string Shortened(std::string_view message);
Cause Shortened(const Cause& cause);

// Gives the current entry another cause.
void Reword(Status& status, const Cause& cause);

// The entries that `after` has gained.
std::span<const Entry> EntriesSince(const Status& before, const Status& after);

// Warnings about the spec travel at the end of a message, because every schema keeps that.
std::string WithWarnings(const std::string& message, std::string_view warnings);
std::string_view WarningsOf(const Entry& entry);

// The current attempt's DriverRequested, or null.
const Entry* CurrentLaunch(const Status& status);

// How the attempt before the current one ended, or null.
const Entry* PreviousEnding(const Status& status);

// How the current attempt ended. Null if it has not, or was deleted before it did.
const Entry* CurrentEnding(const Status& status);

}  // namespace spark_operator::steps
