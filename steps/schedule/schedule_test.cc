#include "steps/schedule/schedule.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "steps/visit.h"

namespace spark_operator::steps {
namespace {

using Overlap = Schedule::Overlap;
using Ended = ScheduledRun::Outcome;

absl::Time ScheduleAt(int seconds) { return absl::FromUnixSeconds(seconds); }

// It ticks every 100 seconds, and waits for the tick at 1000.
ScheduleSnapshot AwaitingTick(int now, std::vector<ScheduledRun> runs = {}, Overlap overlap = Overlap::kAllow) {
  const auto next = [](absl::Time after, absl::Time) {
    return ScheduleAt((static_cast<int>(absl::ToUnixSeconds(after)) / 100 + 1) * 100);
  };
  return {.now = ScheduleAt(now),
          .schedule = Schedule{.next_tick = next, .overlap = overlap},
          .status = {.state = ScheduleStatus::State::kScheduled, .next_run = ScheduleAt(1000)},
          .runs = std::move(runs)};
}

ScheduledRun RunOf(int tick, ScheduledRun::Outcome outcome = Ended::kNone, int late = 0) {
  return {.name = absl::StrCat("r", tick),
          .created = ScheduleAt(tick + late),
          .tick = ScheduleAt(tick),
          .outcome = outcome};
}

// As the controller does, it records a changed status and decides again.
std::string Outcome(ScheduleSnapshot in) {
  const std::string last_run = in.status.last_run_name;
  ScheduleDecision out = DecideSchedule(in);
  std::optional<Event> event = out.event;
  if (out.status != in.status) {
    EXPECT_FALSE(out.request.has_value());
    EXPECT_EQ(out.wake_at, in.now);
    in.status = out.status;
    out = DecideSchedule(in);
  }
  std::string words = absl::StrCat("next ", absl::ToUnixSeconds(out.status.next_run.value_or(ScheduleAt(0))));
  if (out.status.last_run_name != last_run) absl::StrAppend(&words, " ran ", out.status.last_run_name);
  if (out.request) {
    words += Visit(
        *out.request, [](schedule::StartRun run) { return absl::StrCat(" start ", absl::ToUnixSeconds(run.tick)); },
        [](const schedule::DeleteRun& run) { return " remove " + run.name; },
        [](const schedule::TakeBackRun& run) { return " take back " + run.name; });
  }
  if (event) absl::StrAppend(&words, " ", event->reason);
  return words;
}

TEST(DecideSchedule, KeepsItsPolicyThroughARestore) {
  const auto restored = [](int now, ScheduledRun::Outcome outcome, bool lacks_owner) {
    ScheduledRun run = RunOf(900, outcome, /*late=*/150);
    run.was_restored = true;
    run.lacks_owner = lacks_owner;
    return AwaitingTick(now, {run}, Overlap::kForbid);
  };
  EXPECT_EQ(Outcome(restored(1059, Ended::kNone, true)), "next 1000") << "more may be coming";
  EXPECT_EQ(Outcome(restored(1060, Ended::kNone, true)), "next 1000 take back r900");
  EXPECT_EQ(Outcome(restored(1060, Ended::kNone, false)), "next 1000 RunBlocked");
  EXPECT_EQ(Outcome(restored(1060, Ended::kHeld, false)), "next 1000 start 1000");
}

TEST(DecideSchedule, RemovesASecondRunOfATickThatLandsLate) {
  ScheduleSnapshot in = AwaitingTick(950, {RunOf(900, Ended::kNone, /*late=*/40)});
  in.status.last_run = ScheduleAt(900);
  EXPECT_EQ(Outcome(in), "next 1000 remove r900");
  in.status.last_run = ScheduleAt(940);
  EXPECT_EQ(Outcome(in), "next 1000") << "it is the one that was recorded";
}

TEST(DecideSchedule, OrdersTheRunsOfOneSecondByTheirArrival) {
  const auto triggered = [](const char* name, int64_t arrival, ScheduledRun::Outcome outcome) {
    return ScheduledRun{
        .name = name, .created = ScheduleAt(940), .arrival = arrival, .tick = absl::InfinitePast(), .outcome = outcome};
  };
  ScheduleSnapshot in = AwaitingTick(950, {triggered("a", 10, Ended::kFailed), triggered("b", 9, Ended::kFailed)});
  EXPECT_EQ(Outcome(in), "next 1000 remove b");
  in.status.last_finished = LastFinishedRun(in);
  EXPECT_EQ(in.status.last_finished.value().name, "a");
  in.runs = {triggered("c", 8, Ended::kSucceeded)};
  EXPECT_EQ(LastFinishedRun(in).value().name, "a") << "it stays the newest though it is deleted";
  in.runs = {triggered("0", 11, Ended::kSucceeded)};
  EXPECT_EQ(LastFinishedRun(in).value().name, "0");
}

TEST(DecideSchedule, GivesEachTickOneRunOrAnEvent) {
  const auto with = [](ScheduleSnapshot in, const std::function<void(ScheduleSnapshot&)>& change) {
    change(in);
    return in;
  };
  const auto moved_to = [](int next) {
    return [=](ScheduleSnapshot& in) {
      in.was_edited = true;
      in.status.next_run = ScheduleAt(next);
    };
  };
  const auto suspend = [](ScheduleSnapshot& in) { in.suspended = true; };
  const struct {
    const char* name;
    ScheduleSnapshot in;
    const char* want;
  } cases[] = {
      {"a new one", with(AwaitingTick(950), [](ScheduleSnapshot& in) { in.status = {}; }), "next 1000"},
      {"not yet", AwaitingTick(999), "next 1000"},
      {"due", AwaitingTick(1000), "next 1000 start 1000"},
      {"however late, the same tick", AwaitingTick(1750), "next 1000 start 1000"},
      {"its run is found", AwaitingTick(1001, {RunOf(1000)}), "next 1100 ran r1000"},
      {"its run was deleted at once",
       with(AwaitingTick(1001), [](ScheduleSnapshot& in) { in.last_started = RunOf(1000); }), "next 1100 ran r1000"},
      {"a late run stands for the ticks before it", AwaitingTick(1751, {RunOf(1000, Ended::kNone, 750)}),
       "next 1800 ran r1000 MissedSchedule"},
      {"but not for those after it", AwaitingTick(1750, {RunOf(1000)}), "next 1100 ran r1000 start 1100"},
      {"Forbid", AwaitingTick(1000, {RunOf(900)}, Overlap::kForbid), "next 1000 RunBlocked"},
      {"Forbid after the end", AwaitingTick(1050, {RunOf(900, Ended::kFailed)}, Overlap::kForbid),
       "next 1000 start 1000"},
      {"Replace", AwaitingTick(1000, {RunOf(900)}, Overlap::kReplace), "next 1000 remove r900"},
      {"history",
       AwaitingTick(950, {RunOf(700, Ended::kSucceeded), RunOf(800, Ended::kFailed), RunOf(900, Ended::kSucceeded)}),
       "next 1000 remove r700"},
      {"another timetable's future", with(AwaitingTick(950), moved_to(86400)), "next 1000"},
      {"another timetable's past", with(AwaitingTick(950), moved_to(930)), "next 1000 ScheduleChanged"},
      {"an edit keeps a tick that is due", with(AwaitingTick(1050), moved_to(1000)), "next 1000 start 1000"},
      {"suspended", with(AwaitingTick(1000), suspend), "next 1000 Suspended"},
      {"suspended right after the run", with(AwaitingTick(1001, {RunOf(1000)}), suspend), "next 1100 ran r1000"},
      {"refused", with(AwaitingTick(1000), [](ScheduleSnapshot& in) { in.refusal = "no"; }), "next 1000 RunRefused"},
  };
  for (const auto& c : cases) EXPECT_EQ(Outcome(c.in), c.want) << c.name;
}

}  // namespace
}  // namespace spark_operator::steps
