#include "steps/sizing/recommend.h"

#include <functional>
#include <limits>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

using observers::Measurement;
using observers::MemoryPeaks;
using testing::HasSubstr;
using testing::Not;

constexpr Sizes kWritten = {.driver = {512, 384}, .executor = {8192, 819}, .executors = 8, .executor_cores = 2};
constexpr SizeBounds kUsualBounds = {{0, 896, 896}, {0, 9011, 9011}};

// A history in the making. Each call but the first edits its newest run.
struct Past {
  SizingHistory history;
  Sizes written = kWritten;
  SizeBounds bounds = kUsualBounds;

  // A success whose executors needed a heap of 1,600 MiB.
  Past Run(PodMemory executor = kWritten.executor) const {
    Past next = *this;
    PastRun run = {
        .uid = absl::StrCat(history.runs.size()), .succeeded = true, .written = written, .launched = written};
    run.launched.executor = executor;
    run.usage.measured = {.driver = {.heap = 300, .live_heap = 100, .jvm_resident = 550},
                          .executor = {.heap = executor.heap,
                                       .execution = 600,
                                       .jvm_resident = std::min(executor.heap, INT64_MAX - 200) + 200},
                          .input = 1000,
                          .run_millis = 100'000,
                          .task_millis = 1'400'000,
                          .slot_millis = 1'600'000,
                          .peak_tasks = 16};
    next.history.runs.push_back(run);
    return next;
  }
  Past Where(const std::function<void(PastRun&)>& edit) const {
    Past next = *this;
    edit(next.history.runs.back());
    return next;
  }
  Past With(int64_t Measurement::* figure, int64_t value) const {
    return Where([&](PastRun& run) { (*run.usage.measured).*figure = value; });
  }
  Past With(int64_t MemoryPeaks::* figure, int64_t value) const {
    return Where([&](PastRun& run) { run.usage.measured->executor.*figure = value; });
  }
  Past Failed() const {
    return Where([](PastRun& run) { run.succeeded = false; });
  }
  Past Killed() const {
    return Failed().Where([](PastRun& run) { run.executor_out_of_memory = true; });
  }
  Past Unmeasured() const {
    return Where([](PastRun& run) { run.usage.measured.reset(); });
  }
  Past Raised() const {
    return Where([](PastRun& run) { run.was_raised = true; });
  }
  Past Within(MemoryBounds executor) const { return {history, written, {bounds.driver, executor}}; }
  std::optional<Recommendation> Result() const { return Recommend(history, written, bounds); }
};

TEST(Recommend, ChoosesTheExecutorsMemory) {
  const Past none;
  const Past first = none.Run();
  const Past small = first.Run({1600, 384});
  const Past roomy = small.With(&MemoryPeaks::heap, 800).With(&MemoryPeaks::jvm_resident, 1000);
  const PodMemory written = kWritten.executor;
  const struct {
    const char* name;
    Past past;
    PodMemory want;
    const char* why;
  } cases[] = {
      {"one step, although the heap was full", first, {5472, 576}, "600 MiB for execution and storage"},
      {"the next step", first.Run({5472, 576}), {3648, 384}, "600 MiB"},
      {"a step for each run that was not applied", first.Run().Run(), {2432, 384}, "600 MiB"},
      {"the last step ends at the need", first.Run({2048, 384}), {1600, 384}, "600 MiB"},
      {"a small gain is not taken", first.Run({1760, 384}), {1760, 384}, "600 MiB"},
      {"the worst recent run counts", small.With(&MemoryPeaks::storage, 300).Run({1600, 384}), {2272, 384}, "900 MiB"},
      {"the job's own memory fraction", small.With(&MemoryPeaks::pool, 390), {2912, 384}, "600 MiB"},
      {"live heap", small.With(&MemoryPeaks::live_heap, 1400), {1984, 384}, "1400 MiB of live heap"},
      {"garbage that shrank with the heap",
       first.With(&MemoryPeaks::live_heap, 4000).Run({5472, 576}).With(&MemoryPeaks::live_heap, 2700),
       {3808, 384},
       "2700 MiB of live heap"},
      {"Python's memory", small.With(&MemoryPeaks::python_resident, 1000), {1600, 1440}, "1200 MiB beside the heap"},
      {"Python in the unused heap", first.With(&MemoryPeaks::python_resident, 3800), {1600, 4800}, "4000 MiB beside"},
      {"unknown resident memory", first.With(&MemoryPeaks::jvm_resident, 0), {5472, 819}, "600 MiB"},
      {"spill", small.With(&Measurement::spilled, 500), {2400, 384}, "spilled or evicted 500 MiB at 1984 MiB"},
      {"heavy eviction", small.With(&Measurement::evicted, 5000), {3200, 384}, "5000 MiB"},
      {"a trace of spill", small.With(&Measurement::spilled, 3), {1600, 384}, "600 MiB"},
      {"GC", small.With(&Measurement::task_gc_millis, 280'000), {2400, 384}, "20% of the time in GC"},
      {"GC while the heap grew", roomy.With(&Measurement::task_gc_millis, 210'000), {1600, 384}, "600 MiB"},
      {"more GC than that explains", roomy.With(&Measurement::task_gc_millis, 420'000), {2400, 384}, "30%"},
      {"the GC of a short job",
       small.With(&Measurement::task_millis, 3000).With(&Measurement::task_gc_millis, 900),
       {1600, 384},
       "600 MiB"},
      {"no return to a size that spilled", small.With(&Measurement::spilled, 500).Run({2400, 384}), {2400, 384}, "500"},
      {"spill as written", first.With(&Measurement::spilled, 500), written, "keep its 9011 MiB, as it spilled"},
      {"spill as written, with room",
       first.With(&Measurement::spilled, 500).Within({0, 20000, 20000}),
       {12288, 819},
       "spilled"},
      {"a kill", small.Run({1600, 384}).Killed().Unmeasured(), {2400, 576}, "ran out of memory at 1984 MiB"},
      {"a task without memory in a success", small.With(&Measurement::out_of_memory_tasks, 1), {2400, 576}, "ran out"},
      {"a kill at the first step", first.Run({5472, 576}).Killed().Run(), written, "ran out of memory at 6048 MiB"},
      {"a kill at the first step, with room", first.Run({5472, 576}).Killed().Run().Within({0, 20000, 20000}), written,
       "ran out of memory at 6048 MiB"},
      {"a failure takes no step", first.Run({5472, 576}).Failed(), {5472, 576}, "600 MiB"},
      {"nor does an unmeasured run", first.Run({5472, 576}).Unmeasured(), {5472, 576}, "600 MiB"},
      {"failures in a row", small.Run({1600, 384}).Failed().Run({1600, 384}).Failed(), written, "2 attempts failed"},
      {"failures only when small",
       small.Failed().Run().Run({1600, 384}).Failed().Run({2400, 576}),
       {2400, 576},
       "fail"},
      {"the minimum", first.Within({7000, 9011, 9011}), {6424, 576}, "minimum"},
      {"a minimum above what is written", first.Within({20000, 9011, 9011}), written, "minimum"},
      {"an enforced size", first.Within({0, 9011, 9011, true}), written, "enforced"},
      {"a lower maximum", none.Within({0, 4096, 4096}), {3277, 819}, "maximum"},
      {"a maximum that ran out", none.Run({3277, 819}).Killed().Run().Within({0, 4096, 4096}), written, "ran out"},
      {"a maximum under Spark's least heap", first.Within({0, 400, 400}), written, "cannot start"},
      {"what a retry found",
       first.Killed().Unmeasured().Run({16384, 1638}).Unmeasured().Raised().Within({0, 9011, 40000}),
       {16384, 1638},
       "succeeded at 18022 MiB"},
      {"what a retry found, past the bound", first.Killed().Run({16384, 1638}).Raised(), written, "18022 MiB"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.name);
    const Recommendation got = c.past.Result().value_or(Recommendation());
    EXPECT_EQ(got.sizes.executor.heap, c.want.heap);
    EXPECT_EQ(got.sizes.executor.overhead, c.want.overhead);
    EXPECT_THAT(got.reason.substr(0, got.reason.find(';')), HasSubstr(c.why));
    EXPECT_EQ(got.sizes.driver, kWritten.driver);
  }
}

TEST(Recommend, SaysWhyInOneSentence) {
  EXPECT_EQ(Past().Run().Result()->reason,
            "Each executor should have 6048 MiB instead of 9011, as it used at most 600 MiB for execution and storage; "
            "the driver should keep its 896 MiB, as it used at most 100 MiB of live heap.");
}

TEST(Recommend, HasNothingToSayWithoutEvidence) {
  Past rewritten = Past().Run().Run({5472, 576});
  rewritten.written.executor_cores = 4;
  for (const Past& past : {Past(), Past().Run().Unmeasured(), Past().Run().Failed(), rewritten})
    EXPECT_EQ(past.Result(), std::nullopt);
}

TEST(Recommend, GivesALocalJobsSpillToItsDriver) {
  const Past local = Past{.written = {.driver = {4096, 409}}, .bounds = {{0, 4505, 4505}, {}}}.Run({});
  const Recommendation calm = *local.Result();
  EXPECT_EQ(calm.sizes, (Sizes{.driver = {2752, 384}}));
  EXPECT_THAT(calm.reason, Not(HasSubstr("executor")));
  EXPECT_EQ(local.With(&Measurement::spilled, 900).Result()->sizes, local.written);
}

TEST(Recommend, CountsTheExecutorsThatWereBusy) {
  const Past idle = Past().Run().With(&Measurement::task_millis, 200'000);
  const struct {
    const char* name;
    Past past;
    int64_t want;
  } cases[] = {
      {"busy", Past().Run(), 8},
      {"idle between bursts", idle, 4},
      {"never more than three tasks", idle.With(&Measurement::peak_tasks, 3), 2},
      {"one recent run was busy", idle.Run(), 8},
      {"a short job", idle.With(&Measurement::task_millis, 20'000).With(&Measurement::slot_millis, 200'000), 8},
      {"they hold a cache", idle.With(&MemoryPeaks::storage, 1000), 5},
      {"they spill", idle.With(&Measurement::spilled, 900), 8},
      {"dynamic allocation",
       Past{.written = {kWritten.driver, kWritten.executor, 0, 2}}.Run().With(&Measurement::task_millis, 1), 0},
  };
  for (const auto& c : cases) EXPECT_EQ(c.past.Result()->sizes.executors, c.want) << c.name;
  EXPECT_THAT(idle.Result()->reason, HasSubstr("4 of the 8 executors would do, as their cores ran tasks at most 13%"));
}

TEST(Property, NoHistoryLeadsOutOfTheBounds) {
  std::mt19937_64 random(GTEST_FLAG_GET(random_seed));
  const auto below = [&](int64_t end) { return static_cast<int64_t>(random() % end); };
  const auto figure = [&]() -> int64_t {
    using Limits = std::numeric_limits<int64_t>;
    const int64_t odd[] = {0, 0, 0, 1, -1, 300, int64_t{1} << 40, Limits::max(), Limits::min()};
    return below(2) == 0 ? below(20000) : odd[below(std::size(odd))];
  };
  const auto peaks = [&] { return MemoryPeaks{figure(), figure(), figure(), figure(), figure(), figure(), figure()}; };
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    Past past;
    const PodMemory written = past.written.executor = {450 + below(9000), below(2000), below(2) * below(2000)};
    const int64_t most = below(2) == 0 ? written.total() : written.other + 450 + below(20000);
    const MemoryBounds bounds = {below(2) * below(most), most, most + below(2) * below(20000), below(10) == 0};
    for (int64_t runs = below(25); runs > 0; --runs) {
      past = past.Run(below(2) == 0 ? written : PodMemory{figure(), figure(), figure()});
      PastRun& run = past.history.runs.back();
      run.uid = absl::StrCat(below(3));
      run.attempt = figure();
      run.succeeded = below(4) > 0;
      run.was_raised = below(20) == 0;
      run.executor_out_of_memory = below(20) == 0;
      if (below(4) > 0) continue;
      run.usage.measured = {peaks(),  peaks(),  figure(), figure(), figure(), figure(),
                            figure(), figure(), figure(), figure(), figure(), figure()};
    }
    const std::optional<Recommendation> got = past.Within(bounds).Result();
    if (!got) continue;
    SCOPED_TRACE(absl::StrCat("round ", round, ": ", got->reason));
    const PodMemory pod = got->sizes.executor;
    EXPECT_GE(pod.heap, 450);
    EXPECT_GE(pod.overhead, 0);
    EXPECT_EQ(pod.other, written.other);
    EXPECT_GE(pod.total(), std::min(bounds.least, written.total()));
    const bool was_raised = std::ranges::any_of(past.history.runs, &PastRun::was_raised);
    const bool may_have_forgotten = past.history.runs.size() >= kMaxPastRuns;
    EXPECT_LE(pod.total(),
              std::max(written.total(), was_raised || may_have_forgotten ? bounds.most_after_retry : most));
    EXPECT_TRUE(!bounds.is_enforced || pod == written);
    EXPECT_THAT(got->sizes.executors, testing::AllOf(testing::Ge(1), testing::Le(8)));
  }
}

}  // namespace
}  // namespace spark_operator::steps
