#include "operator/report/use.h"

#include <gmock/gmock.h>

#include "operator/report/text.h"

namespace spark_operator::report {
namespace {

// For an hour, a driver of 1 core and 2 GiB, and two executors of 2 cores and 8 GiB, whose cores were busy a quarter
// of the time.
steps::PastRun MeasuredHour() {
  return {
      .launched = {.driver = {1664, 384}, .executor = {7300, 892}, .executors = 2, .executor_cores = 2},
      .usage = {.total = {5 * 3600, 18 * 3600},
                .executors = {4 * 3600, 16 * 3600},
                .most_executors = 2,
                .measured = observers::Measurement{
                    .driver = {.heap = 1600, .live_heap = 640, .jvm_resident = 2000},
                    .executor = {.heap = 7000, .execution = 500, .storage = 182, .pool = 3500, .jvm_resident = 8000},
                    .task_millis = 1000,
                    .slot_millis = 4000}}};
}

TEST(Use, GoesByBusyCoresAndByWhatSparkHeldAndNotByThePeakHeap) {
  const Use use = UseOf(MeasuredHour()).value();
  EXPECT_EQ(use.driver_need, 640 + 384);
  EXPECT_EQ(use.executor_need, 300 + 2 * 682 + 384);
  EXPECT_DOUBLE_EQ(use.used.core_seconds, (1 + 1) * 3600);
  EXPECT_DOUBLE_EQ(use.used.gib_seconds, (1 + 4) * 3600);
}

TEST(Use, AnExecutorsNeedFollowsEachSign) {
  const struct {
    const char* name;
    void (*change)(steps::PastRun& run);
    int64_t want;
  } cases[] = {{"spill", [](steps::PastRun& run) { run.usage.measured->spilled = 1; }, 7300 + 384},
               {"eviction", [](steps::PastRun& run) { run.usage.measured->evicted = 1; }, 7300 + 384},
               {"much GC", [](steps::PastRun& run) { run.usage.measured->task_gc_millis = 101; }, 7300 + 384},
               {"some GC", [](steps::PastRun& run) { run.usage.measured->task_gc_millis = 100; }, 2048},
               {"killed", [](steps::PastRun& run) { run.executor_out_of_memory = true; }, 8192},
               {"Python", [](steps::PastRun& run) { run.usage.measured->executor.python_resident = 1000; }, 3048},
               {"off-heap memory", [](steps::PastRun& run) { run.launched.executor.other = 512; }, 2560},
               {"next to nothing", [](steps::PastRun& run) { run.usage.measured->executor = {.heap = 90}; }, 450 + 384},
               {"no pool", [](steps::PastRun& run) { run.usage.measured->executor = {.execution = 600}; }, 1300 + 384},
               {"forged", [](steps::PastRun& run) { run.usage.measured->executor.python_resident = INT32_MAX; }, 8192}};
  for (const auto& c : cases) {
    steps::PastRun run = MeasuredHour();
    c.change(run);
    EXPECT_EQ(UseOf(run)->executor_need, c.want) << c.name;
    EXPECT_EQ(UseOf(run)->driver_need, 1024) << c.name;
  }
}

TEST(Use, IsUnknownWhereAFigureIsMissing) {
  for (void (*lose)(steps::PastRun&) : std::initializer_list<void (*)(steps::PastRun&)>{
           [](steps::PastRun& run) { run.usage.measured.reset(); }, [](steps::PastRun& run) { run.launched = {}; },
           [](steps::PastRun& run) { run.usage.measured->driver = {}; },
           [](steps::PastRun& run) { run.usage.measured->executor = {}; },
           [](steps::PastRun& run) { run.usage.measured->slot_millis = 0; }}) {
    steps::PastRun run = MeasuredHour();
    lose(run);
    EXPECT_FALSE(UseOf(run).has_value());
  }
}

TEST(Use, StaysWithinWhatWasReserved) {
  steps::PastRun run = MeasuredHour();
  run.usage.measured->task_millis = 9000;
  run.usage.executors.gib_seconds = 1e15;
  EXPECT_EQ(UseOf(run)->used, (steps::Reservation{5 * 3600, 4.5 * 3600}));
}

TEST(Use, WithoutExecutorsTheDriverBearsTheSpill) {
  steps::PastRun run = MeasuredHour();
  run.launched.executor = {};
  run.usage.executors = {};
  run.usage.measured->spilled = 5;
  EXPECT_EQ(UseOf(run)->used, run.usage.total);
}

TEST(Use, StatusShowsItWithTheSizes) {
  const steps::PastRun past = MeasuredHour();
  steps::Sizes written = past.launched;
  written.executor = {14600, 1460};
  steps::Sizes next = past.launched;
  next.executor = {4096, 410, 512};
  next.executors = 1;
  report::Run run = {.outcome = Outcome::kSucceeded,
                     .usage = past.usage,
                     .use = UseOf(past),
                     .sizing = steps::Sizing{.terms = {steps::SizingMode::kAuto, "sales\n", written},
                                             .applied = past.launched,
                                             .recommendation = steps::Recommendation{next, "It used\x1b little."}}};
  run.usage.cost = 0.5;
  EXPECT_EQ(UsageSection(run) + SizingSection(run), R"(
Usage:
  Reserved:   18.0 GiB-hours and 5.00 core-hours, with up to 2 executors
  Used:       28% of the memory and 40% of the cores
  Cost:       0.50

Sizing: Auto, with the key sales\n
  MEMORY        DRIVER                             EXECUTOR                                      EXECUTORS
  Written       2048Mi (heap 1664, overhead 384)   16060Mi (heap 14600, overhead 1460)           2
  Applied       2048Mi (heap 1664, overhead 384)   8192Mi (heap 7300, overhead 892)              2
  Needed        1024Mi                             2048Mi
  Recommended   2048Mi (heap 1664, overhead 384)   5018Mi (heap 4096, overhead 410, other 512)   1
  Reason:   It used\033 little.
)");
}

TEST(Use, StatusSaysWhatIsMissing) {
  const steps::Sizes local = {.driver = {1024, 384}};
  const report::Run run = {
      .outcome = Outcome::kFailed,
      .usage = {.total = {36, 72}, .has_gap = true},
      .sizing =
          steps::Sizing{.terms = {steps::SizingMode::kRecommend, "pi", local}, .applied = local, .problem = "No."}};
  EXPECT_EQ(UsageSection(run) + SizingSection(run), R"(
Usage:
  Reserved:   0.0200 GiB-hours and 0.0100 core-hours
  Used:       Unknown, since the last attempt was not measured.
  Gap:        Executors that came and went while no operator ran are not counted.

Sizing: Recommend, with the key pi
  MEMORY    DRIVER
  Written   1408Mi (heap 1024, overhead 384)
  Problem:   No.
)");
  report::Run live = {.sizing = steps::Sizing{.terms = run.sizing->terms}};
  EXPECT_THAT(SizingSection(live), testing::HasSubstr("follows when the attempt ends"));
  live.sizing->is_recorded = true;
  EXPECT_THAT(SizingSection(live), testing::HasSubstr("There is no recommendation"));
}

}  // namespace
}  // namespace spark_operator::report
