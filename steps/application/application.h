// What the steps need to know of an application, whichever API it came from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "observers/pod.h"

namespace spark_operator::steps {

using observers::Cause;

struct RestartPolicy {
  enum class When { kNever, kAlways, kOnFailure, kOnInfrastructureFailure };
  // For one kind of ending that happens back to back. What is unset falls to the more general rule.
  struct Rule {
    std::optional<int64_t> limit;
    std::optional<absl::Duration> backoff;
  };

  When when = When::kNever;
  int64_t limit = 3;
  absl::Duration backoff = absl::Seconds(30);
  Rule failure;
  Rule scheduling_failure;
  // An attempt that ran this long clears the counters.
  absl::Duration reset_after = absl::InfiniteDuration();

  // Go by the status's tally instead. The rules' limits are then totals, and an unset one allows no retry. Their
  // pauses grow with each submission, count from the last, and pass while the failed driver can still be looked at.
  bool by_tally = false;
};

// These come before the restart policy.
struct RetryPolicy {
  std::optional<int64_t> disruptions;  // Without it, a disruption is a failure like any other.
  std::vector<int64_t> final_exit_codes;
  bool raises_memory = false;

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

struct ExecutorThresholds {
  int64_t initial = 0;
  int64_t minimum = 0;
  int64_t full = 0;  // Zero where the number of executors is meant to vary.
};

struct Retention {
  // kIfEnded keeps every driver but one that was given up on, and might yet run.
  enum class When { kNever, kAlways, kOnFailure, kIfEnded };

  When when = When::kNever;
  absl::Duration keep_for = absl::InfiniteDuration();
  absl::Duration time_to_live = absl::InfiniteDuration();
};

struct Application {
  RestartPolicy restart;
  Timeouts timeouts;
  ExecutorThresholds executors;
  Retention retention;
  RetryPolicy retry;
  RunLimits limits;
  int64_t priority = 0;  // In the queue, where the higher goes first.

  // Why no attempt can be launched from this spec. The message names the field.
  struct Problem {
    Cause cause;
    bool in_driver_objects = false;  // As opposed to a mode or feature that is not offered.
  };
  std::optional<Problem> problem;

  // A digest of the spec, if an edit is to rerun the application.
  std::string spec;
  std::string adopted_spec;  // The digest when we first saw an attempt that another operator launched.

  bool suspended = false;          // Holds back the next launch.
  bool suspension_stops = false;   // And ends a live attempt.
  bool runs_with_its_pod = false;  // Neither readiness nor executors are waited for.
  bool lists_executors = false;
  bool has_pod_group = false;  // It gives up its place in a scheduler's queue at the end, even if all else is kept.
  bool wants_budget = false;
  bool has_finalizer = false;
  bool deleting = false;
  bool orphaning = false;  // Deleted with the request to leave its dependents alone.
};

}  // namespace spark_operator::steps
