// Everything that one decision is made from.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "observers/lost_node.h"
#include "observers/pod.h"
#include "steps/application/application.h"
#include "steps/application/requests.h"
#include "steps/kueue/kueue.h"
#include "steps/queue/queue.h"
#include "steps/refusal.h"
#include "steps/status.h"

namespace spark_operator::steps {

struct Driver {
  observers::Pod pod;
  std::string status;  // The pod's status as JSON, which is attached to the entry of an ending.
  bool has_finalizer = false;
  bool told_to_stop = false;  // By request::StopContainers.
  bool is_foreign = false;    // Another operator launched it, and we have yet to adopt it.
  std::string spec_digest;    // Of the spec that it was built from, if it says.
  std::string uid;
  int64_t attempt = 0;
  std::optional<Demand> demand;          // Of itself and its initial executors, if it says.
  std::shared_ptr<const Sizing> sizing;  // That it was launched with, or null.
  // Why the watch cannot see it, if it cannot. It is then read on a timer.
  std::optional<Refusal> unwatched;
};

// A pod of this application that came back from a backup, and has no owner yet.
struct RestoredPod {
  std::string name;
  std::optional<int64_t> attempt;  // Unset for an executor.
};

// The latest reading of a Node.
struct NodeReading {
  std::string name;
  observers::Node node;
  absl::Time read_at;
};

// The latest of this attempt's failed launches.
struct LaunchFailure {
  Refusal refusal;
  int count = 0;
  absl::Time first_at;
  absl::Time at;
  // It waits for a quota, or the driver may exist after all. Otherwise the queue gives its room away during the pause.
  bool keeps_room = true;

  absl::Time retry_at() const { return at + PauseAfter(count, absl::Seconds(10)); }
};

// A PodDisruptionBudget that the application owns.
struct Budget {
  enum class Is { kCurrent, kOfEarlierAttempt, kUnconfirmed };
  std::string name;
  Is is = Is::kCurrent;
};

// The latest of the failed changes to a live driver's budget.
struct BudgetFailure {
  std::string error;
  int count = 0;
  absl::Time at;
};

// The latest reading of the driver's Events.
struct EventReading {
  std::optional<Cause> obstacle;
  absl::Time read_at;
};

// The end of a log, with secrets masked. Both are empty if it could not be read.
struct LogTail {
  std::string plain;    // With records in JSON turned into text.
  std::string to_keep;  // As it was written. No step reads it.
};

// It is held for as long as the attempt runs, so it is small.
struct ExecutorLog {
  int64_t id = 0;
  std::string last_exception;
  std::shared_ptr<const std::string> to_keep;  // Never null.
};

// The latest search of a live driver's log for a refusal of its executors.
struct RefusalReading {
  std::string words;  // The API server's. Empty if there is no refusal.
  absl::Time read_at;
  int failures = 0;  // How many times in a row the log could not be read.
};

struct FailedExecutor {
  int64_t id = 0;
  Cause cause;
  std::optional<absl::Time> at;
  std::string pod;
  std::string container;
};

struct StuckExecutor {
  Cause cause;
  absl::Time created;

  bool operator==(const StuckExecutor&) const = default;
};

// An executor that has our scheduling gate.
using ExecutorAtGate = request::LiftGates::Pod;

// A live executor whose memory limit is below the one that the spec asks for.
struct UndersizedExecutor {
  std::string name;
  std::string wanted_limit;
  bool resize_was_refused = false;
};

// A key's sizing history, as a request has just read or written it.
struct HistoryReading {
  SizingHistory history;
  std::optional<Refusal> refusal;  // Why that failed.
};

// The operator's own settings.
struct Settings {
  bool trim_history = true;
  absl::Duration sidecar_grace = absl::Seconds(30);
  bool driver_budgets = false;
  size_t listed_executors = 1000;
  bool reads_causes = false;  // From logs.
  bool keeps_logs = false;
  bool suspend_stops_attempt = false;
};

struct Snapshot {
  absl::Time now;
  Settings settings;
  Application app;
  Status status;

  // What the caches show.
  std::optional<Driver> driver;  // This attempt's.
  std::optional<Driver> stray;   // An earlier attempt's, or a copy, that still needs stopping or releasing.
  std::optional<RestoredPod> restored_pod;
  int ready_executors = 0;
  Executors executors;                           // This attempt's, if the application lists them.
  std::vector<FailedExecutor> failed_executors;  // This attempt's, whether status counts them yet or not.
  std::vector<int64_t> unfailed_executors;       // The ids of the others.
  std::optional<StuckExecutor> stuck_executor;   // The oldest that cannot start.
  std::vector<UndersizedExecutor> undersized_executors;
  std::optional<Budget> budget;
  std::vector<ExecutorAtGate> gated_executors;  // The driver's, oldest first.
  QueueTerms queue_terms;
  std::optional<QueuePlace> queue;   // Under limits: before a launch, and while executors are at the gate.
  bool queue_is_incomplete = false;  // Others that share the queue are still being listed.
  bool watch_is_failing = false;
  kueue::Snapshot kueue;  // Its pods are the executors of any attempt.

  // What this process remembers of the attempt.
  bool was_queued = false;                         // Even if the limits have gone since.
  absl::Time inherited_at = absl::InfinitePast();  // When it first saw an attempt that it did not launch.
  // Since when the running driver has had fewer executor pods than it asks for.
  std::optional<absl::Time> short_of_executors_since;

  // What the requests so far have shown.
  std::string unread_defaults;       // The ConfigMap with spark-defaults.conf, until it has been read.
  bool driver_is_absent = false;     // The server said so, not just the cache.
  bool driver_may_exist = false;     // A request to create it got no answer.
  bool driver_is_confirmed = false;  // It was read from the server in this reconcile.
  bool status_is_complete = false;
  bool companions_deleted = false;
  bool pod_group_deleted = false;
  bool companions_taken_back = false;
  std::optional<LaunchFailure> launch_failure;
  std::string launch_warnings;
  std::optional<BudgetFailure> budget_failure;
  std::optional<EventReading> events;
  std::optional<NodeReading> node;
  std::shared_ptr<const LogTail> driver_log;  // Null until it has been asked for.
  std::optional<ExecutorLog> executor_log;    // Of the first that failed.
  std::optional<RefusalReading> refusal_reading;
  bool logs_kept = false;
  std::optional<HistoryReading> history_before_launch;
  bool sizing_was_stored = false;  // In this reconcile, even if the CRD then pruned it.
  std::optional<HistoryReading> history_with_run;
  int failed_recordings = 0;  // Of this attempt in the history.
};

}  // namespace spark_operator::steps
