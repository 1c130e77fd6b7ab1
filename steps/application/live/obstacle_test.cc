#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::kNow;

TEST(TimeoutStep, NamesWhatKeepsEveryExecutorFromStarting) {
  const auto stuck = [](Snapshot& s) { s.stuck_executor = {{Reason::kUnschedulable, "No room."}, kNow}; };
  const Given running = Given({kDriverRequested, kRunningHealthy}).Executors(0, {}).And(stuck);
  const Given starting = Given({kDriverRequested, kInitializedBelowThresholdExecutors}).Executors(1, {2}).And(stuck);
  Check({
      {"not at once", running, "wait 30s"},
      {"after a while", running.After(30), "wait inf for Unschedulable"},
      {"others run", running.Executors(1, {}).After(30), "wait inf"},
      {"but too few", starting.After(30), "wait 4m30s for Unschedulable"},
  });
  EXPECT_EQ(Decide(starting.After(300)).status.current().cause.message,
            "Too few executors became ready within 5m. No room.");
}

TEST(TimeoutStep, ReadsEventsOnlyForAPodThatWillNotSayWhy) {
  const Given creating = Given({kDriverRequested}).Pod(observers::Waiting(Reason::kContainerCreating));
  const Given read = creating.After(20).And([](Snapshot& s) { s.events = {Cause{Reason::kMissingSecret, ""}, s.now}; });
  const Given pulling = Given({kDriverRequested}).Pod(observers::Waiting(Reason::kImagePullBackOff));
  Check({
      {"not at once", creating, "wait 5s"},
      {"after a while", creating.After(5), "read-events"},
      {"ever more rarely", read, "wait 20s for MissingSecret"},
      {"mounted", read.And([](Snapshot& s) { s.driver->pod.has_sandbox = true; }), "wait 4m40s"},
      {"a reason that keeps still",
       pulling.And([](Snapshot& s) { SetWaiting(s.status, Cause{Reason::kErrImagePull, ""}, kNow); }),
       "wait 5m for ErrImagePull"},
  });
  const Given late = read.After(280).And([](Snapshot& s) { s.events->read_at = s.now; });
  EXPECT_EQ(Decide(late).status.current().cause.reason, Reason::kMissingSecret);
}

}  // namespace
}  // namespace spark_operator::steps
