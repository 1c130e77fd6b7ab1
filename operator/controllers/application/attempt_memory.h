// What this process has learnt about one attempt. Losing it costs requests, never correctness.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/controllers/application/pod_view.h"
#include "operator/controllers/framework/companions.h"
#include "operator/controllers/kueue/workloads.h"
#include "steps/application/snapshot.h"

namespace spark_operator::controllers {

struct AttemptMemory {
  std::string application_uid;
  int64_t attempt = 0;
  absl::Time inherited_at;  // When it was first seen, or the infinite past once this process launches it.
  std::string driver_name;
  std::string driver_uid;  // Of the first pod that was seen for it.
  bool driver_may_exist = false;
  bool has_unwatched_driver = false;  // One that was live when it was last read.
  bool is_refused = false;            // The last reconcile ended in a lasting error.
  bool companions_taken_back = false;
  bool was_queued = false;
  std::optional<steps::EventReading> events;
  std::optional<steps::NodeReading> node;
  std::optional<steps::Waiting> waiting;  // As last decided, and always with its time. It is for the metrics.

  std::shared_ptr<const steps::LogTail> driver_log;
  std::optional<steps::ExecutorLog> executor_log;
  bool logs_kept = false;
  int failed_recordings = 0;  // In the sizing history.
  std::optional<absl::Time> short_of_executors_since;
  std::optional<steps::RefusalReading> refusal_reading;

  // These are about one generation of the spec.
  int64_t generation = 0;
  std::optional<steps::LaunchFailure> failure;
  std::string warnings;

  // Those that this process has created. One without a uid was asked for, and may exist.
  std::vector<Companion> companions;
  int64_t companions_generation = 0;
  std::string policy_version;  // That they were built under.

  // The spark-defaults.conf that one generation names. It is read once, so that a retry builds the same objects.
  int64_t defaults_generation = 0;
  absl::StatusOr<std::string> defaults = std::string();

  // By name, the executors that ended and were deleted before status could record them.
  std::map<std::string, ExecutorView> removed_executors;
  std::set<std::string> refused_resizes;  // The uids of executors whose memory limit the server will not change.

  std::string unconfirmed_budget;  // Its name, if a request to create it got no clear answer.
  std::optional<steps::BudgetFailure> budget_failure;

  std::unique_ptr<WorkloadMemory> workload;  // Null for the many that have nothing to do with Kueue.
};

}  // namespace spark_operator::controllers
