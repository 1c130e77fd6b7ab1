// What a schedule does next: start a run, delete one, or wait.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steps/events.h"

namespace spark_operator::steps {

struct Schedule {
  enum class Overlap { kAllow, kForbid, kReplace };

  // The first tick later than `after`. A fixed interval counts from `anchor`.
  std::function<absl::Time(absl::Time after, absl::Time anchor)> next_tick;
  Overlap overlap = Overlap::kAllow;
  size_t kept_successes = 1;
  size_t kept_failures = 1;
};

struct FinishedRun {
  std::string name;
  absl::Time created;
  int64_t arrival = 0;
  bool succeeded = false;

  bool operator==(const FinishedRun&) const = default;
};

struct ScheduleStatus {
  enum class State { kNew, kScheduled, kInvalid };

  State state = State::kNew;
  std::string reason;
  std::optional<absl::Time> last_run;
  std::string last_run_name;
  std::optional<absl::Time> next_run;  // It stays in the past until its run exists.
  std::vector<std::string> successes;  // Newest first.
  std::vector<std::string> failures;
  // The newest, even if it has been deleted since. It is followed only once the CRD is known to keep it.
  std::optional<FinishedRun> last_finished;
  bool keeps_last_finished = false;

  bool operator==(const ScheduleStatus&) const = default;
};

struct ScheduledRun {
  // kHeld: it was restored from a backup, and waits for a person to start it.
  enum class Outcome { kNone, kHeld, kSucceeded, kFailed };

  std::string name;
  absl::Time created;
  int64_t arrival = 0;             // Orders the runs that were created in one second.
  std::optional<absl::Time> tick;  // Unset on another operator's run, and the infinite past on a triggered one.
  Outcome outcome = Outcome::kNone;
  bool deleting = false;
  bool is_backfill = false;  // It is kept past the history limits, so that a repeated backfill finds it.
  bool was_restored = false;
  bool lacks_owner = false;  // Since its restore.
};

struct ScheduleSnapshot {
  absl::Time now;
  absl::Time created;
  bool was_edited = false;  // Ever. Only then can `next_run` come from an earlier schedule.
  bool was_restored = false;
  bool suspended = false;
  std::optional<Schedule> schedule;
  std::string problem;  // Why there is no schedule.
  ScheduleStatus status;
  std::vector<ScheduledRun> runs;
  // The last run that this process created. It counts until status names it, even if it is deleted meanwhile.
  std::optional<ScheduledRun> last_started;
  std::string refusal;  // Why the run that is due could not be created, if that was just tried.
};

namespace schedule {

struct StartRun {
  absl::Time tick;
};
struct DeleteRun {
  std::string name;
};
// Makes the schedule the owner of a restored run again.
struct TakeBackRun {
  std::string name;
};
using Request = std::variant<StartRun, DeleteRun, TakeBackRun>;

}  // namespace schedule

// The controller records the status and the Event. A request comes only once status is up to date.
struct ScheduleDecision {
  ScheduleStatus status;
  std::optional<Event> event;
  std::optional<schedule::Request> request;
  absl::Time wake_at = absl::InfiniteFuture();
};

ScheduleDecision DecideSchedule(const ScheduleSnapshot& in);

// The newest finished run that exists or that status remembers.
std::optional<FinishedRun> LastFinishedRun(const ScheduleSnapshot& in);

}  // namespace spark_operator::steps
