#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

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
