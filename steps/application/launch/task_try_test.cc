#include "steps/application/ending/restart.h"
#include "steps/application/launch/admission.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

Given TryOfTask(std::initializer_list<State> states, const OtherTries& others = {}) {
  return Given(states).And([&](Snapshot& s) {
    s.app.created = s.now;
    s.app.task_try = {"task", 2, absl::Seconds(60)};
    s.app.other_tries = others;
    s.driver_is_absent = s.status.phase() == Phase::kInitializing;
    s.app.restart.when = RestartPolicy::When::kAlways;
  });
}

TEST(TaskTryStep, LetsOneTryRun) {
  using enum State;
  const Given replaced = TryOfTask({kSubmitted}, {.later = "c"});
  Check({
      {"the only one", TryOfTask({kSubmitted}), "launch"},
      {"a later one replaces it", replaced, "Failed"},
      {"unless its driver may exist", replaced.And([](Snapshot& s) { s.driver_may_exist = true; }), "find"},
      {"or has not been looked for", replaced.And([](Snapshot& s) { s.driver_is_absent = false; }), "find"},
      {"or runs", TryOfTask({kRunningHealthy}, {.later = "c"}).Pod(observers::Running()), "wait inf"},
      {"an earlier one goes on", TryOfTask({kSubmitted}, {.unfinished_earlier = "a"}),
       "wait 1m for AwaitingEarlierTry"},
      {"and has done the job", TryOfTask({kSubmitted}, {.succeeded_meanwhile = "a"}), "Failed"},
  });
  EXPECT_EQ(NextAttempt(replaced.app, Decide(replaced).status), std::nullopt);
  EXPECT_EQ(QueueEntryFor(replaced.app, replaced.status, false), std::nullopt);
  Status admitted = replaced.status;
  admitted.waiting = {.admission = Admission::kAdmitted};
  EXPECT_NE(QueueEntryFor(replaced.app, admitted, false), std::nullopt) << "its launch may be under way";
}

TEST(TaskTryStep, EndsOneThatItsTaskNoLongerWaitsFor) {
  using enum State;
  const Given pending = TryOfTask({kDriverRequested}).Pod(observers::Pending());
  Check({
      {"not launched", TryOfTask({kSubmitted}).After(60), "Failed"},
      {"pending", pending.After(59), "wait 1s"},
      {"pending for too long", pending.After(60), "Failed"},
      {"running", TryOfTask({kRunningHealthy}).Pod(observers::Running()).After(60), "wait inf"},
  });
}

TEST(TaskTryStep, StopsSidecarsWithoutFailingThePodOfASuccess) {
  using enum State;
  const auto kept = [](State ending, int code) {
    return TryOfTask({ending, kTerminatedWithoutReleaseResources})
        .Pod(observers::WithLiveSidecar(observers::Finished(code)), false)
        .After(30);
  };
  Check({{"a success", kept(kSucceeded, 0), "complete-pod"}, {"a failure", kept(kFailed, 1), "stop-containers"}});
}

}  // namespace
}  // namespace spark_operator::steps
