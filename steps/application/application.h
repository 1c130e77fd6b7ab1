// What the steps need to know of an application, whichever API it came from. Where the APIs differ, each picks one of
// the named policies here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/time/time.h"
#include "observers/cause.h"
#include "steps/sizing/sizing.h"

namespace spark_operator::steps {

// Restarts are counted per kind of ending, and only while that kind happens back to back. An attempt's objects are
// deleted first, and a fixed back-off follows.
struct ConsecutiveRestarts {
  // What is unset falls back to the more general limit or back-off.
  struct Rule {
    std::optional<int64_t> limit;
    std::optional<absl::Duration> backoff;
  };

  int64_t limit = 3;
  absl::Duration backoff = absl::Seconds(30);
  Rule failure;
  Rule scheduling_failure;
  absl::Duration reset_after = absl::InfiniteDuration();  // An attempt that ran this long clears the counters.
};

// Restarts are limited by Status::totals. The interval grows with each submission and counts from the last one, and the
// failed driver stays until it has passed.
struct TotalRestarts {
  struct Rule {
    std::optional<int64_t> limit;  // Unset allows no retry.
    absl::Duration interval;
  };

  Rule failure;
  Rule scheduling_failure;
};

struct RestartPolicy {
  enum class When { kNever, kAlways, kOnFailure, kOnInfrastructureFailure };

  When when = When::kNever;
  std::variant<ConsecutiveRestarts, TotalRestarts> counting;
};

// These rules come before the restart policy.
struct RetryPolicy {
  std::optional<int64_t> disruptions;  // Without it, a disruption is a failure like any other.
  std::vector<int64_t> final_exit_codes;
  bool raises_memory = false;
  std::optional<absl::Duration> lost_node;  // How long to wait for a lost node. Without it, for ever.

  bool any() const { return disruptions || !final_exit_codes.empty() || raises_memory; }
};

struct RunLimits {
  absl::Duration deadline = absl::InfiniteDuration();  // For all attempts together, from the first launch.
  std::optional<int64_t> executor_failures;            // In one attempt.
};

// Zero or less turns a start-up timeout off.
struct Timeouts {
  absl::Duration driver_start = absl::Minutes(5);
  absl::Duration driver_ready = absl::Minutes(5);
  absl::Duration executors_start = absl::Minutes(5);
  absl::Duration force_deletion = absl::Minutes(5);
  bool may_queue = false;  // A scheduler holds the pod back on purpose, so `driver_start` limits only its creation.
};

// The application runs once its driver is ready and so many executors are.
struct ExecutorThresholds {
  int64_t initial = 0;
  int64_t minimum = 0;
  int64_t full = 0;  // Zero where the number of executors is meant to vary.
};
// The application runs as soon as its driver pod does.
struct DriverPodRuns {};
using RunningWhen = std::variant<ExecutorThresholds, DriverPodRuns>;

// With kHoldNextLaunch, Settings::suspend_stops_attempt moves a live attempt to kSuspended.
enum class OnSuspend { kHoldNextLaunch, kStopAttempt };
enum class OnEdit { kApplyToNextAttempt, kRerun };
enum class ExecutorReport { kCountFailures, kListEach };

struct Retention {
  // kIfEnded keeps every driver but one that was given up on, and might yet run.
  enum class When { kNever, kAlways, kOnFailure, kIfEnded };

  When when = When::kNever;
  absl::Duration keep_for = absl::InfiniteDuration();
  absl::Duration time_to_live = absl::InfiniteDuration();
};

// Why no attempt can be launched from a spec. The message names the field.
struct SpecProblem {
  observers::Cause cause;
  bool in_driver_objects = false;  // As opposed to a mode or feature that is not offered.
};

// The application is one try of a workflow's task, such as Airflow's. The task waits only so long for it to start, and
// then creates another application for its next try.
struct TaskTry {
  std::string task;  // The same for all its tries.
  int64_t number = 0;
  absl::Duration patience = absl::InfiniteDuration();
};

// What the other tries of the same task mean for this one. Each is an application's name, or empty.
struct OtherTries {
  std::string later;
  std::string unfinished_earlier;
  std::string succeeded_meanwhile;  // An earlier one that succeeded after this one was created.

  bool operator==(const OtherTries&) const = default;
};

struct Application {
  // From the spec.
  RestartPolicy restart;
  Timeouts timeouts;
  RunningWhen running_when;
  Retention retention;
  RetryPolicy retry;
  RunLimits limits;
  int64_t priority = 0;  // In the queue, where the higher goes first.
  OnEdit on_edit = OnEdit::kApplyToNextAttempt;
  std::string spec_digest;  // Set where an edit reruns the application.
  OnSuspend on_suspend = OnSuspend::kHoldNextLaunch;
  bool suspended = false;
  ExecutorReport executor_report = ExecutorReport::kCountFailures;
  bool has_pod_group = false;  // The PodGroup is deleted at the end even if all else is kept, to free its queue.
  bool wants_budget = false;
  std::optional<TaskTry> task_try;
  std::optional<SpecProblem> problem;
  std::optional<SizingTerms> sizing;  // Set only before a launch.

  // From other applications.
  OtherTries other_tries;

  // From the SparkPolicies and ClusterSparkPolicies that select it.
  std::optional<observers::Cause> policy_hold;  // Why they allow no launch for now.
  bool policies_are_noted = true;               // The application records those that a launch would use.

  // From the metadata.
  absl::Time created;
  // Set on an application that was restored from a backup, and may have run since: the command that starts it.
  std::string restored_start_command;
  std::string adopted_digest;  // `spec_digest` when we first saw an attempt that another operator launched.
  bool cancelled = false;
  bool has_finalizer = false;
  bool was_admitted_on_arrival = false;  // By the queue. It counts only until there is a status.
  bool deleting = false;
  bool orphaning = false;  // Deleted with the request to leave its dependents alone.

  bool is_held_by_restore() const { return !restored_start_command.empty(); }
  bool is_stopped_by_suspension() const { return suspended && on_suspend == OnSuspend::kStopAttempt; }
};

}  // namespace spark_operator::steps
