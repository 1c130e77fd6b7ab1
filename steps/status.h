// The status of an application or a cluster, which is all that the operator remembers across a restart.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "observers/driver_running.h"
#include "observers/executor.h"
#include "steps/queue/limits.h"
#include "steps/sizing/sizing.h"
#include "steps/state.h"
#include "steps/usage/usage.h"

namespace spark_operator::steps {

using observers::Cause;
using observers::Reason;

struct Entry {
  int64_t key = 0;  // Rises across attempts, and is never reused.
  State state = State::kSubmitted;
  absl::Time at;
  Cause cause;
  std::string driver_status;  // The pod's status as JSON. No step reads it.
  std::string warnings;       // About the spec.

  bool operator==(const Entry&) const = default;
};

struct Attempt {
  int64_t id = 0;
  int64_t restarts = 0;
  int64_t failures = 0;
  int64_t scheduling_failures = 0;

  bool operator==(const Attempt&) const = default;
};

// How far an attempt has got with its namespace's queue, before its driver exists.
enum class Admission {
  kNone,
  kWaiting,
  kAdmitted,
  kLaunchRefused,  // It got past any queue, and the launch is being retried or waits for Kueue.
};

// What the resource is waiting for.
struct Waiting {
  Cause cause;
  std::optional<absl::Time> since;  // Unset if the CRD did not keep it.
  Admission admission = Admission::kNone;
  int64_t position = 0;  // In the queue.

  bool operator==(const Waiting&) const = default;
};

// What the queue goes by, for people to see. No decision depends on it.
struct QueueRecord {
  QueueTerms terms;
  Demand demand;

  bool operator==(const QueueRecord&) const = default;
};

// Counts since the spec last changed, including the current attempt.
struct Totals {
  int64_t submissions = 0;  // Launches, failed ones too.
  int64_t executions = 0;
  std::optional<absl::Time> last_submission;

  bool operator==(const Totals&) const = default;
};

struct Executor {
  using State = observers::ExecutorState;
  State state = State::kPending;
  std::string failure;  // For the Event. It is not stored.

  bool live() const { return observers::IsLive(state); }
  bool ended() const { return observers::HasEnded(state); }
  bool operator==(const Executor& other) const { return state == other.state; }
};
using Executors = std::map<std::string, Executor>;  // By the pod's name.

// Executor ids from `first` through `last`.
struct IdRange {
  int64_t first = 0;
  int64_t last = 0;

  bool operator==(const IdRange&) const = default;
};

// Of the current attempt.
struct ExecutorFailures {
  int64_t count = 0;
  int64_t out_of_memory = 0;
  Cause last;
  std::vector<IdRange> counted;  // Sorted, so that a pod that is seen again is not counted again.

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
  // The attempt that was added, at the written size, when a shrunken one ran out of memory.
  std::optional<int64_t> written_size_attempt;
  // How the current attempt ended. Its pod is gone by the time that the next begins.
  bool was_disrupted = false;
  std::optional<int64_t> exit_code;
  observers::FullHeap full_heap = observers::FullHeap::kNone;

  bool operator==(const Retries&) const = default;
};

struct Status {
  std::vector<Entry> history;  // Oldest first. Empty until the first write.
  Attempt attempt;
  std::optional<Attempt> previous_attempt;
  std::vector<Entry> previous_history;
  std::optional<Waiting> waiting;
  std::optional<QueueRecord> queue;  // From when the attempt joins a queue until it ends.
  int64_t held_executors = 0;        // By the queue.
  ExecutorFailures executor_failures;
  std::string driver_uid;  // Of the pod that this attempt launched. Empty before that, and if it was not stored.
  Usage usage;

  // These are kept only where the policy asks for them.
  std::string spec_digest;  // Of the spec that this attempt runs. Empty if another operator launched it.
  Totals totals;
  Executors executors;
  Retries retries;
  std::optional<absl::Time> first_launch;
  std::optional<Sizing> sizing;

  const Entry& current() const { return history.back(); }
  Phase phase() const { return history.empty() ? Phase::kInitializing : PhaseOf(current().state); }
  Admission admission() const { return waiting ? waiting->admission : Admission::kNone; }
  bool operator==(const Status&) const = default;
};

// Adds an entry. Messages are shortened, and entries dropped from the middle, to keep status small.
void Append(Status& status, State state, absl::Time at, const Cause& cause, const std::string& driver_status = "");

// Begins the next attempt's history. With `trim` the old history moves out of the main one.
void BeginAttempt(Status& status, const Attempt& next, absl::Time at, const Cause& cause, bool trim,
                  State first = State::kScheduledToRestart);

// Sets or clears what the resource is waiting for.
void SetWaiting(Status& status, const std::optional<Cause>& cause, absl::Time now,
                Admission admission = Admission::kNone, int64_t position = 0);

// The cause of a suspended application's wait.
Cause Suspension();
bool IsSuspended(const Status& status);
// The current state is kSuspended.
bool IsInSuspended(const Status& status);
// A suspension, a queue, a restore or an earlier try holds the attempt back, so no launch is being tried.
bool IsHeldBack(const Status& status);
// Waiting in the queue, or just admitted. Neither deserves a warning.
bool IsInLine(const Cause& cause);

// Cuts text to the length that a message may have in status.
std::string Shortened(std::string_view message);
Cause Shortened(const Cause& cause);

// These two change the current entry. Its message and its warnings share one limit on length.
void SetCause(Status& status, const Cause& cause);
void SetWarnings(Status& status, std::string warnings);

// The entries that `after` has gained.
std::span<const Entry> EntriesSince(const Status& before, const Status& after);

// The current attempt's DriverRequested, or null.
const Entry* CurrentLaunch(const Status& status);

// How the attempt before the current one ended, or null.
const Entry* PreviousEnding(const Status& status);

// How the current attempt ended. Null if it has not, or was deleted before it did.
const Entry* CurrentEnding(const Status& status);

}  // namespace spark_operator::steps
