#include "steps/schedule/schedule.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

using Outcome = ScheduledRun::Outcome;

std::string Stamp(absl::Time time) { return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone()); }

template <typename Run>
auto CreationOrder(const Run& run) {
  return std::tie(run.created, run.arrival, run.name);
}

// The run for the tick that status still waits for. A tick counts as soon as its run exists, so none fires twice.
const ScheduledRun* UnrecordedRun(const ScheduleSnapshot& in) {
  const ScheduleStatus& status = in.status;
  if (!status.next_run || in.runs.empty()) return nullptr;
  const auto own = std::ranges::find(in.runs, status.next_run, &ScheduledRun::tick);
  if (own != in.runs.end()) return &*own;
  const ScheduledRun& newest = in.runs.front();
  const bool is_known = newest.name == status.last_run_name || std::ranges::contains(status.successes, newest.name) ||
                        std::ranges::contains(status.failures, newest.name);
  return !newest.tick && !is_known && newest.created >= *status.next_run ? &newest : nullptr;
}

std::optional<Event> RecordRun(ScheduleSnapshot& in, const ScheduledRun& run) {
  const absl::Time tick = *std::exchange(in.status.next_run, std::nullopt);
  const absl::Time started = std::max(tick, std::min(run.created, absl::FromUnixSeconds(absl::ToUnixSeconds(in.now))));
  in.status.last_run = started;
  in.status.last_run_name = run.name;
  if (!in.schedule) return std::nullopt;
  in.status.next_run = in.schedule->next_tick(started, started);
  const absl::Time skipped = in.schedule->next_tick(tick, tick);
  if (skipped > started) return std::nullopt;
  return WarningEvent("MissedSchedule", absl::StrCat("The times from ", Stamp(skipped), " to ", Stamp(started),
                                                     " get no run of their own, because the run for ", Stamp(tick),
                                                     ", ", run.name, ", started only then."));
}

// Status does not say which schedule `next_run` came from, so after an edit it is checked against the current one.
std::optional<Event> FollowTimetable(ScheduleSnapshot& in) {
  ScheduleStatus& status = in.status;
  if (status.next_run && !in.was_edited) return std::nullopt;
  const absl::Time anchor = status.last_run.value_or(in.created);
  const bool is_due = status.next_run && *status.next_run <= in.now;
  const absl::Time after = is_due ? *status.next_run - absl::Seconds(1) : std::max(in.now, anchor);
  const std::optional<absl::Time> before = std::exchange(status.next_run, in.schedule->next_tick(after, anchor));
  if (!is_due || before == status.next_run) return std::nullopt;
  return WarningEvent("ScheduleChanged",
                      absl::StrCat(Stamp(*before), " gets no run, because the schedule has changed."));
}

// Lists the finished runs in status. Returns the name of one that exceeds the history limit, if there is one.
std::string ListHistory(ScheduleSnapshot& in) {
  std::string surplus;
  in.status.successes.clear();
  in.status.failures.clear();
  for (const ScheduledRun& run : in.runs) {
    if (run.outcome == Outcome::kNone || run.outcome == Outcome::kHeld || run.deleting || run.is_backfill) continue;
    const bool succeeded = run.outcome == Outcome::kSucceeded;
    std::vector<std::string>& names = succeeded ? in.status.successes : in.status.failures;
    if (names.size() < (succeeded ? in.schedule->kept_successes : in.schedule->kept_failures)) {
      names.push_back(run.name);
    } else {
      surplus = run.name;
    }
  }
  return surplus;
}

void HandleDueTick(const ScheduleSnapshot& in, ScheduleDecision& out) {
  using Overlap = Schedule::Overlap;
  const absl::Time tick = *in.status.next_run;
  const Overlap overlap = in.schedule->overlap;
  const auto active = std::ranges::find_if(in.runs, [&](const ScheduledRun& run) {
    return run.outcome == Outcome::kNone && (!run.deleting || overlap == Overlap::kForbid);
  });
  if (!in.refusal.empty()) {
    out.status.reason = Shortened(absl::StrCat("The run for ", Stamp(tick), " cannot be created: ", in.refusal));
    out.event = WarningEvent("RunRefused", out.status.reason);
  } else if (active == in.runs.end() || overlap == Overlap::kAllow) {
    out.status.reason = in.status.state == ScheduleStatus::State::kScheduled ? in.status.reason : "";
    out.request = schedule::StartRun{tick};
    out.wake_at = in.now;
  } else if (overlap == Overlap::kReplace) {
    out.request = schedule::DeleteRun{active->name};
  } else {
    out.status.reason = absl::StrCat("The run for ", Stamp(tick), " waits until ", active->name,
                                     " has finished, because concurrencyPolicy is Forbid.");
    out.event = NormalEvent("RunBlocked", out.status.reason);
  }
}

ScheduleDecision WhileSuspended(const ScheduleSnapshot& in, std::optional<Event> event) {
  const absl::Time tick = in.status.next_run.value_or(absl::InfiniteFuture());
  if (tick > in.now) return {.status = in.status, .event = std::move(event), .wake_at = tick};
  return {.status = in.status,
          .event = NormalEvent("Suspended", absl::StrCat("No run starts from ", Stamp(tick),
                                                         " on, because the schedule is suspended."))};
}

// A restore brings the schedule back before its runs, and each status a moment after its object. Until nothing more has
// arrived for a while, the schedule cannot tell which runs are active.
std::optional<ScheduleDecision> AfterRestore(const ScheduleSnapshot& in) {
  constexpr absl::Duration kQuietFor = absl::Seconds(10);
  absl::Time last_arrival = in.was_restored ? in.created : absl::InfinitePast();
  const ScheduledRun* ownerless = nullptr;
  for (const ScheduledRun& run : in.runs) {
    if (run.was_restored) last_arrival = std::max(last_arrival, run.created);
    if (run.lacks_owner) ownerless = &run;
  }
  if (in.now < last_arrival + kQuietFor)
    return ScheduleDecision{.status = in.status, .wake_at = last_arrival + kQuietFor};
  if (ownerless == nullptr) return std::nullopt;
  return ScheduleDecision{.status = in.status, .request = schedule::TakeBackRun{ownerless->name}, .wake_at = in.now};
}

// A run whose creation landed after status had recorded another for that tick. Only a new one is judged so, because
// releases that went by their own clock may have stored a `last_run` that is too early.
const ScheduledRun* LateRun(const ScheduleSnapshot& in) {
  if (!in.status.last_run) return nullptr;
  const auto found = std::ranges::find_if(in.runs, [&](const ScheduledRun& run) {
    const bool is_for_recorded_tick =
        run.tick > absl::InfinitePast() && *run.tick <= *in.status.last_run && run.tick != in.status.next_run;
    return is_for_recorded_tick && !run.was_restored && !run.deleting && run.outcome == Outcome::kNone &&
           run.created > *in.status.last_run + absl::Seconds(1) && in.now < run.created + absl::Minutes(1);
  });
  return found == in.runs.end() ? nullptr : &*found;
}

ScheduleDecision FollowSchedule(ScheduleSnapshot in) {
  if (in.last_started && in.last_started->tick == in.status.next_run) {
    std::erase_if(in.runs, [&](const ScheduledRun& run) { return run.name == in.last_started->name; });
    in.runs.push_back(*in.last_started);
  }
  std::ranges::sort(in.runs, std::ranges::greater(), CreationOrder<ScheduledRun>);
  const ScheduledRun* unrecorded = UnrecordedRun(in);
  std::optional<Event> event = unrecorded != nullptr ? RecordRun(in, *unrecorded) : std::nullopt;
  if (in.status.keeps_last_finished) in.status.last_finished = LastFinishedRun(in);
  if (in.suspended) return WhileSuspended(in, std::move(event));
  if (!in.schedule) {
    in.status.next_run.reset();
    const bool is_news = std::exchange(in.status.reason, in.problem) != in.problem;
    in.status.state = ScheduleStatus::State::kInvalid;
    return {.status = in.status,
            .event = is_news ? std::optional(WarningEvent("FailedValidation", in.problem)) : std::nullopt};
  }

  if (unrecorded == nullptr) event = FollowTimetable(in);
  ScheduleDecision out = {.event = std::move(event)};
  if (std::string surplus = ListHistory(in); !surplus.empty()) out.request = schedule::DeleteRun{std::move(surplus)};
  out.status = in.status;
  out.status.state = ScheduleStatus::State::kScheduled;
  out.status.reason.clear();
  // A decision has room for one Event, so a due tick waits for the next decision.
  if (*in.status.next_run > in.now || out.event) {
    out.wake_at = *in.status.next_run;
  } else {
    HandleDueTick(in, out);
  }
  return out;
}

}  // namespace

std::optional<FinishedRun> LastFinishedRun(const ScheduleSnapshot& in) {
  std::optional<FinishedRun> last = in.status.last_finished;
  for (const ScheduledRun& run : in.runs) {
    if (run.outcome != Outcome::kSucceeded && run.outcome != Outcome::kFailed) continue;
    if (!last || CreationOrder(run) >= CreationOrder(*last))
      last = {run.name, run.created, run.arrival, run.outcome == Outcome::kSucceeded};
  }
  return last;
}

ScheduleDecision DecideSchedule(const ScheduleSnapshot& in) {
  if (std::optional<ScheduleDecision> restoring = AfterRestore(in)) return *std::move(restoring);
  if (const ScheduledRun* late = LateRun(in))
    return {.status = in.status, .request = schedule::DeleteRun{late->name}, .wake_at = in.now};
  ScheduleDecision out = FollowSchedule(in);
  if (out.status != in.status) {
    out.request.reset();
    out.wake_at = in.now;
  }
  return out;
}

}  // namespace spark_operator::steps
