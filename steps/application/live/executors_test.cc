#include "steps/application/live/executors.h"

#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

std::vector<FailedExecutor> FailedFrom(int64_t first, int64_t count, int64_t stride = 1) {
  std::vector<FailedExecutor> failed(count);
  for (int64_t i = 0; i < count; ++i) failed[i].id = first + i * stride;
  return failed;
}

TEST(ExecutorFailures, AreCountedOnceEvenIfAPodIsNotShownForAWhile) {
  const FailedExecutor first = {7, {Reason::kError, "seven"}, observers::kNow};
  const FailedExecutor later = {2, {Reason::kOOMKilled, "two"}, observers::kNow + absl::Seconds(1)};
  const ExecutorFailures both = WithFailures(WithFailures({}, {first}), {later, first, later});
  EXPECT_EQ(both, (ExecutorFailures{2, 1, later.cause, {{2, 2}, {7, 7}}}));
  EXPECT_EQ(WithFailures(WithFailures(both, {{3}}), {first, later}).count, 3);
}

TEST(ExecutorFailures, CountAnEarlyExecutorBesideThousandsOfKeptPods) {
  std::vector<FailedExecutor> kept = FailedFrom(2, 5000);
  const ExecutorFailures before = WithFailures({}, kept, {1});
  kept.push_back({1});
  const ExecutorFailures after = WithFailures(before, kept);
  EXPECT_EQ(after.count, 5001);
  EXPECT_EQ(after.counted, (std::vector<IdRange>{{1, 5001}}));
}

TEST(ExecutorFailures, StayBoundedWithoutForgettingOneThatCanStillFail) {
  std::vector<FailedExecutor> kept = FailedFrom(0, 5000, 2);
  const ExecutorFailures before = WithFailures({}, kept, {1, 4001});
  EXPECT_EQ(before.counted.size(), 600);
  kept.append_range(std::vector<FailedExecutor>{{1}, {4001}});
  EXPECT_EQ(WithFailures(before, kept).count, 5002);
}

TEST(ResizeStep, RaisesMemoryLimitsWhenNothingElseIsToBeDone) {
  using enum State;
  const auto undersized = [](Snapshot& s) {
    s.undersized_executors = {{"a", "2Gi"}, {"b", "2Gi", true}, {"c", "3Gi"}};
  };
  const Given running = Given{kRunningHealthy}.Pod(observers::Running());
  Check({
      {"all that were not refused", running.And(undersized), "resize:a=2Gi:c=3Gi wait inf"},
      {"all were refused", running.And([](Snapshot& s) { s.undersized_executors = {{"b", "2Gi", true}}; }), "wait inf"},
      {"an outcome comes first", running.Pod(observers::Finished(0)).And(undersized), "Succeeded"},
      {"not after the end", Given{kSucceeded, kResourceReleased}.And(undersized), "wait inf"},
  });
}

TEST(ResizeStep, DoesNotKeepExecutorsOutOfStatus) {
  Given in = Given{State::kRunningHealthy}.Pod(observers::Running());
  in.app.executor_report = ExecutorReport::kListEach;
  in.executors["a"].state = Executor::State::kRunning;
  in.undersized_executors = {{"a", "2Gi"}};
  EXPECT_EQ(Decide(in).status.executors, in.executors);
}

}  // namespace
}  // namespace spark_operator::steps
