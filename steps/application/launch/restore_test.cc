#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

Given Restored(std::initializer_list<State> states) {
  return Given(states).And([](Snapshot& s) {
    s.app.restored_start_command = "start it";
    s.app.created = s.now - absl::Minutes(1);
    s.companions_taken_back = true;
  });
}

TEST(RestoreStep, LaunchesNothingAndFollowsADriverThatCameBack) {
  using enum State;
  const auto with_pod = [](Snapshot& s) { s.restored_pod = {"pi-2-driver", 2}; };
  Check({
      {"status may still come", Restored({}).And([](Snapshot& s) { s.app.created = s.now; }), "wait 3s"},
      {"its objects first", Restored({}).And([](Snapshot& s) { s.companions_taken_back = false; }), "take-companions"},
      {"without status", Restored({}), "Submitted wait inf for Restored"},
      {"queued at the backup", Restored({kSubmitted}), "wait inf for Restored"},
      {"running, but its driver is missing", Restored({kRunningHealthy}), "ScheduledToRestart"},
      {"its driver is back", Restored({kRunningHealthy}).And(with_pod), "take-pod:2"},
      {"and taken back", Restored({kRunningHealthy}).Pod(observers::Running()), "resume"},
      {"finished", Restored({kSucceeded, kResourceReleased}), "resume"},
      {"only the pod was restored", Given{kSucceeded, kResourceReleased}.And(with_pod), "take-pod:-1"},
  });
}

TEST(RestoreStep, ContinuesFromTheAttemptOfTheDriver) {
  const Given in = Given{}.Pod(observers::Pending()).And([](Snapshot& s) {
    s.driver->attempt = 2;
    s.driver->uid = "new";
  });
  EXPECT_EQ(Decide(in).status.attempt.id, 2);
  EXPECT_EQ(Decide(in).status.driver_uid, "new");
}

}  // namespace
}  // namespace spark_operator::steps
