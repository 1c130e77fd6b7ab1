// Model jobs run a hundred times, each time with what their history recommends.
#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "steps/sizing/recommend.h"

namespace spark_operator::steps {
namespace {

struct ModelJob {
  PodMemory written;
  double working_set = 0;  // In MiB, at a load of 1.
  double noise = 0.05;
  std::function<double(int run)> load = [](int) { return 1.0; };
  int64_t unseen = 0;       // Under this total it is killed, which no measurement foretells.
  int64_t calm_heap = 0;    // Under this heap it collects garbage all the time, likewise.
  bool can_spill = true;    // Otherwise a working set that does not fit kills it.
  bool is_measured = true;  // A job without a SparkContext is not.
  bool is_applied = true;   // As in mode Auto.
  int64_t most = 0;         // By default what is written.
  int64_t retry_cap = 0;    // If set, retryPolicy.outOfMemory doubles its memory up to this.

  // The least heap without spill.
  double Need(double at_load = 1) const { return 300 + working_set * at_load / 0.6; }
};

struct ModelRun {
  PodMemory first;  // Of its first attempt.
  int kills = 0;
  bool was_pressed = false;
  bool succeeded = false;
};

class Loop {
 public:
  explicit Loop(int seed) : random_(seed + (static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) << 32)) {}

  double Between(double low, double high) { return low + (high - low) * static_cast<double>(random_() % 1001) / 1000; }

  // Written with so many times the heap that it needs.
  ModelJob Job(double oversize) {
    ModelJob job = {.working_set = Between(400, 6000)};
    job.written.heap = std::llround(job.Need() * oversize);
    job.written.overhead = std::max<int64_t>(384, job.written.heap / 10);
    return job;
  }

  std::vector<ModelRun> Run(const ModelJob& job) {
    const Sizes written = {.driver = {512, 384}, .executor = job.written, .executors = 2, .executor_cores = 1};
    const int64_t most = job.most > 0 ? job.most : job.written.total();
    const SizeBounds bounds = {{0, 896, 896}, {0, most, std::max(most, job.retry_cap)}};
    SizingHistory history;
    std::vector<ModelRun> runs;
    for (int number = 0; number < 100; ++number) {
      const PodMemory chosen = Recommend(history, written, bounds).value_or(Recommendation{written}).sizes.executor;
      EXPECT_LE(chosen.total(), std::max(job.written.total(), bounds.executor.most_after_retry));
      ModelRun run = {.first = chosen};
      PastRun past = {.uid = absl::StrCat(number), .written = written, .launched = written};
      if (job.is_applied) past.launched.executor = chosen;
      const double load = job.load(number) * Between(1 - job.noise, 1 + job.noise);
      do {
        past.ended = absl::FromUnixSeconds(int64_t{100} * number + past.attempt);
        run.was_pressed |= Attempt(job, load, past);
        run.succeeded = past.succeeded;
        run.kills += past.succeeded ? 0 : 1;
        history = WithRun(std::move(history), past);
      } while (!past.succeeded && Retry(job, past));
      runs.push_back(run);
    }
    return runs;
  }

 private:
  // Returns whether it was under pressure.
  static bool Attempt(const ModelJob& job, double load, PastRun& past) {
    const PodMemory pod = past.launched.executor;
    const int64_t pool = (pod.heap - 300) * 6 / 10;
    const int64_t wanted = std::llround(job.working_set * load);
    past.succeeded = pod.total() >= std::llround(static_cast<double>(job.unseen) * std::min(1.0, load / 0.9)) &&
                     (job.can_spill || wanted <= pool);
    past.executor_out_of_memory = !past.succeeded;
    past.usage.measured.reset();
    if (!past.succeeded || !job.is_measured) return false;
    const int64_t execution = std::min(wanted, pool);
    past.usage.measured = {.executor = {.heap = pod.heap * 9 / 10,
                                        .live_heap = 80 + execution,
                                        .execution = execution,
                                        .pool = pool,
                                        .jvm_resident = pod.heap * 9 / 10 + 250},
                           .spilled = wanted > pool ? wanted : 0,
                           .input = wanted * 10,
                           .task_millis = 100'000,
                           .task_gc_millis = pod.heap < job.calm_heap ? 30'000 : 2000};
    return wanted > pool || pod.heap < job.calm_heap;
  }

  static bool Retry(const ModelJob& job, PastRun& past) {
    PodMemory& pod = past.launched.executor;
    ++past.attempt;
    if (pod.total() < job.written.total()) {
      pod = job.written;
      return true;
    }
    past.was_raised = true;
    pod = {pod.heap * 2, pod.overhead * 2};
    return pod.total() <= job.retry_cap;
  }

  std::mt19937_64 random_;
};

using ModelRuns = std::span<const ModelRun>;

int Kills(ModelRuns runs) {
  return static_cast<int>(std::ranges::count_if(runs, [](auto& r) { return r.kills > 0; }));
}
int Pressed(ModelRuns runs) { return static_cast<int>(std::ranges::count_if(runs, &ModelRun::was_pressed)); }

// How often the total went down after going up, or the reverse.
int Turns(ModelRuns runs) {
  int turns = 0;
  int64_t last = 0;
  for (size_t i = 1; i < runs.size(); ++i) {
    const int64_t change = runs[i].first.total() - runs[i - 1].first.total();
    turns += change * last < 0 ? 1 : 0;
    if (change != 0) last = change;
  }
  return turns;
}

void ForEachSeed(const std::function<void(Loop&)>& check) {
  for (int seed = 0; seed < 25 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    Loop loop(seed);
    check(loop);
  }
}

TEST(Property, AnOversizedJobHalvesWithinFiveRunsAndStays) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(4);
    job.noise = loop.Between(0, 0.1);
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_LE(runs[4].first.total(), job.written.total() / 2);
    EXPECT_LE(runs.back().first.heap, 1.7 * job.Need());
    EXPECT_EQ(Kills(runs) + Pressed(runs), 0);
    EXPECT_LE(Turns(runs), 1);
    for (size_t i = 1; i < runs.size(); ++i) EXPECT_GE(runs[i].first.heap * 3, runs[i - 1].first.heap * 2);
  });
}

TEST(Property, AVeryNoisyJobSeldomMoves) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(4);
    job.noise = 0.3;
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_LE(Pressed(runs), 1);
    EXPECT_LE(Turns(runs), 4);
    EXPECT_LE(runs.back().first.heap, 2.5 * job.Need());
  });
}

TEST(Property, AJobThatNeedsItsMemoryKeepsIt) {
  ForEachSeed([](Loop& loop) {
    const ModelJob job = loop.Job(loop.Between(0.6, 1.2));
    for (const ModelRun& run : loop.Run(job)) EXPECT_EQ(run.first, job.written);
  });
}

TEST(Property, AGrowingJobGetsMoreBeforeItSpills) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(4);
    job.load = [](int run) { return std::pow(1.01, run); };
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_EQ(Pressed(runs), 0);
    EXPECT_LE(Turns(runs), 1);
  });
}

TEST(Property, ADwindlingJobIsFollowedDown) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(2);
    job.load = [](int run) { return std::pow(0.99, run); };
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_LE(runs.back().first.heap, 2 * job.Need(job.load(99)));
    EXPECT_EQ(Turns(runs), 0);
  });
}

TEST(Property, AWeeklyPeakIsLearned) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(6);
    job.can_spill = loop.Between(0, 1) < 0.5;
    job.load = [day = static_cast<int>(loop.Between(0, 6)), peak = loop.Between(1.5, 3)](int run) {
      return run % 7 == day ? peak : 1;
    };
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_EQ(Kills(ModelRuns(runs).subspan(14)) + Pressed(ModelRuns(runs).subspan(14)), 0);
    EXPECT_LE(Turns(ModelRuns(runs).subspan(14)), 1);
  });
}

TEST(Property, ATripledInputIsMetWithinThreeRunsAndAFallIsFollowed) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(6);
    job.can_spill = loop.Between(0, 1) < 0.5;
    job.load = [](int run) { return run >= 10 && run < 50 ? 3 : 1; };
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_TRUE(std::ranges::all_of(runs, &ModelRun::succeeded));
    EXPECT_EQ(Kills(ModelRuns(runs).subspan(12)) + Pressed(ModelRuns(runs).subspan(12)), 0);
    EXPECT_LE(runs[12].first.heap, 1.7 * job.Need(3));
    EXPECT_LE(runs[70].first.heap, 1.7 * job.Need());
  });
}

TEST(Property, OneOutlierIsForgotten) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(6);
    job.can_spill = loop.Between(0, 1) < 0.5;
    job.load = [](int run) { return run == 30 ? 3 : 1; };
    EXPECT_LE(loop.Run(job)[55].first.heap, 1.7 * job.Need());
  });
}

TEST(Property, WhatNoMeasurementShowsHurtsOnlyOnce) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(8);
    if (loop.Between(0, 1) < 0.5) job.most = 2 * job.written.total();
    const double share = loop.Between(0.2, 1);
    if (loop.Between(0, 1) < 0.5)
      job.unseen = std::llround(share * static_cast<double>(job.written.total()));
    else
      job.calm_heap = std::llround(share * static_cast<double>(job.written.heap));
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_LE(Kills(runs) + Pressed(runs), 1);
    EXPECT_EQ(Turns(ModelRuns(runs).subspan(12)), 0);
    EXPECT_EQ(runs.back().first.total(), runs[15].first.total());
  });
}

TEST(Property, AForgottenFloorGoesWhenTheInputFalls) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(4);
    job.unseen = std::llround(loop.Between(0.5, 1) * static_cast<double>(job.written.total()));
    job.load = [](int run) { return run < 50 ? 1 : 0.1; };
    EXPECT_LE(loop.Run(job).back().first.total(), job.written.total() / 2);
  });
}

TEST(Property, ASizeThatARetryFoundIsKeptForEver) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(2);
    job.is_measured = loop.Between(0, 1) < 0.5;
    job.unseen = std::llround(loop.Between(1.1, 3.9) * static_cast<double>(job.written.total()));
    job.retry_cap = 4 * job.written.total();
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_GT(runs[0].kills, 0);
    EXPECT_EQ(Kills(ModelRuns(runs).subspan(1)), 0);
  });
}

TEST(Property, AMaximumThatIsTooSmallIsTriedOnce) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(loop.Between(1.2, 4));
    job.is_measured = loop.Between(0, 1) < 0.5;
    job.most = job.written.total() * 7 / 10;
    job.unseen = job.written.total() * 9 / 10;
    EXPECT_EQ(Kills(loop.Run(job)), 1);
  });
}

TEST(Property, AJobThatSpillsGrowsWithinItsMaximum) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(0.6);
    job.most = 5 * job.written.total();
    const std::vector<ModelRun> runs = loop.Run(job);
    EXPECT_EQ(Pressed(ModelRuns(runs).subspan(2)), 0);
    EXPECT_EQ(Turns(runs), 0);
  });
}

TEST(Property, ARecommendationThatIsNeverAppliedStillArrives) {
  ForEachSeed([](Loop& loop) {
    ModelJob job = loop.Job(4);
    job.is_applied = false;
    const std::vector<ModelRun> runs = loop.Run(job);
    for (const ModelRun& run : ModelRuns(runs).subspan(4)) {
      EXPECT_GE(run.first.heap, job.Need(1 + job.noise));
      EXPECT_LE(run.first.heap, 1.5 * job.Need());
    }
  });
}

}  // namespace
}  // namespace spark_operator::steps
