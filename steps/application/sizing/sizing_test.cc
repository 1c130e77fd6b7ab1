// Choosing a size before the launch, recording the run after it, and the attempt at the written size.

#include "steps/application/sizing/shrunken.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;

constexpr Sizes kLarge = {{8192, 819}, {8192, 819}, 2, 1};
constexpr Sizes kSmallDriver = {{2048, 384}, {8192, 819}, 2, 1};
constexpr Sizes kSmallExecutors = {{8192, 819}, {2048, 384}, 2, 1};

SizingTerms AutoTerms() { return {SizingMode::kAuto, "key", kLarge, {{0, 9011, 9011}, {0, 9011, 9011}}}; }

HistoryReading OneLightRun() {
  const observers::MemoryPeaks peaks = {.heap = 400, .live_heap = 100, .execution = 20, .pool = 4700};
  const observers::Measurement light = {.driver = peaks, .executor = peaks, .run_millis = 9000, .task_millis = 9000};
  return {{{{.succeeded = true, .written = kLarge, .launched = kLarge, .usage = {.measured = light}}}}};
}

Given ToBeSized() {
  return Given{kSubmitted}.And([](Snapshot& s) { s.app.sizing = AutoTerms(); });
}

observers::Pod KilledForMemory() {
  observers::Pod pod = observers::Finished(137);
  pod.containers[0].exit->cause.reason = Reason::kOOMKilled;
  return pod;
}

// The ending of an attempt with these sizes is stored, and the run is in the history.
Given EndedAt(
    const Sizes& sizes, const observers::Pod& pod, const std::function<void(Snapshot&)>& change = [](Snapshot&) {}) {
  Given in = Given{kSubmitted, kDriverRequested}.And(change);
  in.status.sizing = {AutoTerms(), in.status.attempt.id, sizes};
  in.status = Decide(in.Pod(pod)).status;
  in.status.sizing->is_recorded = true;
  return in.Released();
}

TEST(SizeStep, ReadsTheHistoryOnlyWhereItCouldChangeTheSize) {
  const auto waits_in_line = [](Snapshot& s) {
    s.queue = QueuePlace{.standing = {.kind = Standing::Kind::kWaiting}};
    SetWaiting(s.status, Cause{Reason::kQueued}, s.now, Admission::kWaiting);
  };
  Check({
      {"Auto", ToBeSized(), "read-history"},
      {"Recommend", ToBeSized().And([](Snapshot& s) { s.app.sizing->mode = SizingMode::kRecommend; }), "launch"},
      {"defaults come first", ToBeSized().And([](Snapshot& s) { s.unread_defaults = "map"; }), "read-defaults"},
      {"no history", ToBeSized().And([](Snapshot& s) { s.history_before_launch.emplace(); }), "launch"},
      {"in line", ToBeSized().And(waits_in_line), "wait inf for Queued"},
      {"admitted",
       ToBeSized().And(waits_in_line).And([](Snapshot& s) { s.queue->standing.kind = Standing::Kind::kAdmitted; }),
       "read-history for Queued"},
  });
}

TEST(SizeStep, StoresTheSizeBeforeTheLaunch) {
  Given in = ToBeSized().And([](Snapshot& s) { s.history_before_launch = OneLightRun(); });
  EXPECT_EQ(Outcome(in), "");
  in.status = Decide(in).status;
  EXPECT_LT(in.status.sizing->applied.executor.total(), kLarge.executor.total());
  EXPECT_EQ(in.status.sizing->applied.executors, kLarge.executors);
  EXPECT_EQ(Outcome(in), "launch");
}

TEST(SizeStep, LaunchesAsWrittenWithoutAHistoryOrAPlaceInStatus) {
  Given in = ToBeSized().And([](Snapshot& s) { s.history_before_launch = {{}, Refusal{{.message = "forbidden"}}}; });
  in.status = Decide(in).status;
  EXPECT_EQ(in.status.sizing->applied, kLarge);
  EXPECT_EQ(in.status.sizing->problem, "The history cannot be read: forbidden");
  EXPECT_EQ(Outcome(in), "launch");
  in.status.sizing.reset();
  in.sizing_was_stored = true;
  EXPECT_EQ(Outcome(in), "launch");
}

TEST(SizeStep, TakesTheSizeOfADriverThatLandedLate) {
  Given in = ToBeSized().Pod(observers::Pending());
  in.status.sizing = {AutoTerms(), 0, kSmallExecutors};
  in.driver->sizing = std::make_shared<Sizing>(AutoTerms(), 0, kSmallDriver);
  EXPECT_EQ(Decide(in).status.sizing->applied, kSmallDriver);
}

TEST(HistoryStep, RecordsARunAfterItsOutcomeAndBeforeItsCleanUp) {
  const Given ended =
      EndedAt(kLarge, observers::Finished(0)).And([](Snapshot& s) { s.status.sizing->is_recorded = false; });
  const auto failing = [&](bool is_transient, int count) {
    return ended.And([=](Snapshot& s) {
      s.history_with_run = {{}, Refusal{.is_transient = is_transient}};
      s.failed_recordings = count;
    });
  };
  Check({{"ended", ended, "record-run"},
         {"deleted", ended.Deleting(), "record-run"},
         {"a glitch", failing(true, 1), "wait 1s"}});
  for (const Given& given_up : {failing(true, 3), failing(false, 1)}) {
    const Sizing sizing = *Decide(given_up).status.sizing;
    EXPECT_TRUE(sizing.is_recorded);
    EXPECT_NE(sizing.problem, "");
  }
  EXPECT_TRUE(Decide(ended.And([](Snapshot& s) { s.history_with_run = OneLightRun(); })).status.sizing->recommendation);
}

TEST(SizingRetry, FollowsOnlyALackOfMemoryInARoleThatWasShrunk) {
  const auto executor_killed = [](Snapshot& s) { s.status.executor_failures = {.count = 1, .out_of_memory = 1}; };
  const auto code_is_final = [](Snapshot& s) { s.app.retry.final_exit_codes = {137}; };
  const auto was_used = [](Snapshot& s) { s.status.retries.written_size_attempt = 0; };
  const char* retry = "ScheduledToRestart";
  const char* none = "ResourceReleased";
  Check({
      {"the driver", EndedAt(kSmallDriver, KilledForMemory()), retry},
      {"a final exit code", EndedAt(kSmallDriver, KilledForMemory(), code_is_final), retry},
      {"an executor", EndedAt(kSmallExecutors, observers::Finished(1), executor_killed), retry},
      {"the other role", EndedAt(kSmallExecutors, KilledForMemory()), none},
      {"another failure", EndedAt(kSmallDriver, observers::Finished(1)), none},
      {"a success all the same", EndedAt(kSmallExecutors, observers::Finished(0), executor_killed), none},
      {"only once", EndedAt(kSmallDriver, KilledForMemory(), was_used), none},
  });
}

TEST(SizingRetry, RunsAtOnceAtTheWrittenSizeAndUsesNoRestartOrRaise) {
  Given in = EndedAt(kSmallDriver, KilledForMemory(), [](Snapshot& s) { s.app.retry.raises_memory = true; });
  in.status = Decide(in).status;
  EXPECT_EQ(in.status.attempt, Attempt{.id = 1});
  EXPECT_EQ(in.status.retries, Retries{.written_size_attempt = 1});
  in.app.sizing = AutoTerms();
  EXPECT_EQ(Outcome(in), "launch");
  EXPECT_EQ(SizingOfAttempt(in.status), nullptr);
}

}  // namespace
}  // namespace spark_operator::steps
