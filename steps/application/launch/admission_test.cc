#include "steps/application/launch/admission.h"

#include "absl/strings/str_cat.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::kNow;

TEST(Queue, HoldsRoomUntilTheDriverIsGone) {
  const auto holds = [](const Given& in, bool has_driver) {
    return QueueEntryFor(in.app, in.status, has_driver).value_or(QueueEntry()).holds_room;
  };
  EXPECT_FALSE(holds(Given({kSubmitted}), false));
  EXPECT_TRUE(holds(Given({kSubmitted}), true));
  EXPECT_TRUE(holds(Given({kRunningHealthy}), false));
  EXPECT_TRUE(holds(Given({kSucceeded}), false));
  EXPECT_FALSE(holds(Given({kSucceeded, kResourceReleased}), false));
  EXPECT_TRUE(holds(Given({kDriverReadyTimedOut, kTerminatedWithoutReleaseResources}), true));
  const Given pausing({kFailed, kScheduledToRestart});
  EXPECT_EQ(QueueEntryFor(pausing.app, pausing.status, false)->due, kNow + absl::Seconds(30));
}

Given At(Standing standing, const Given& in = Given({kSubmitted})) {
  return in.And([&](Snapshot& s) {
    s.queue = QueuePlace{standing, {.applications = 5}};
    s.was_queued = true;
  });
}

Given Recorded(const Given& in) {
  return in.And([](Snapshot& s) { s.status = Decide(s).status; });
}

TEST(QueueStep, StoresItsAdmissionBeforeItLaunchesAndUsesUpNoTimeout) {
  const Standing go = {Standing::Kind::kAdmitted};
  const Standing third = {Standing::Kind::kWaiting, 3};
  const Given waited = Recorded(At(third)).After(3600);
  const Given admitted = Recorded(At(go, waited));
  EXPECT_EQ(waited.status.waiting->position, 3);
  EXPECT_EQ(waited.status.admission(), Admission::kWaiting);
  EXPECT_EQ(admitted.status.admission(), Admission::kAdmitted);
  EXPECT_EQ(Recorded(admitted.Refused()).status.admission(), Admission::kLaunchRefused);
  Check({
      {"waits", At(third), "wait inf for Queued"},
      {"its last driver lingers", At({}), "wait inf for DriverTerminating"},
      {"never fits", At({Standing::Kind::kNeverFits}), "wait inf for ExceedsQueueLimit"},
      {"admitted", At(go, waited), "for Admitted"},
      {"stored", admitted, "launch for Admitted"},
      {"refused", admitted.Refused(), "wait 1s for ExceededQuota"},
      {"the limit has gone", waited.And([](Snapshot& s) { s.queue.reset(); }), "launch for Queued"},
      {"another API is still being listed", admitted.And([](Snapshot& s) { s.queue_is_incomplete = true; }),
       "wait 250ms for Admitted"},
      {"its driver exists", waited.Pod(observers::Pending()), "DriverRequested wait 5m"},
  });
}

TEST(QueueEntryFor, ARefusedApplicationKeepsRoomOnlyForALivePod) {
  const Setbacks refused = {.is_refused = true};
  for (const State state : {State::kSubmitted, State::kRunningHealthy, State::kSucceeded}) {
    const Given in{state};
    EXPECT_EQ(QueueEntryFor(in.app, in.status, false, refused), std::nullopt) << NameOf(state);
    EXPECT_TRUE(QueueEntryFor(in.app, in.status, true, refused)->holds_room) << NameOf(state);
  }
  EXPECT_FALSE(TakesUpRoom({.pod = observers::Finished(0), .has_finalizer = true}, refused));
}

TEST(QueueEntryFor, ARefusedLaunchGivesUpItsAdmissionUnlessItWaitsForAQuota) {
  const Given in = Given{State::kSubmitted}.Refused();
  const QueueEntry admitted = {.due = absl::InfinitePast(), .admitted_at = in.now};
  Setbacks setbacks = {.launch_failure = in.launch_failure};
  EXPECT_EQ(KeepAdmission(admitted, *QueueEntryFor(in.app, in.status, false, setbacks)).admitted_at, in.now);
  setbacks.launch_failure->keeps_room = false;
  const QueueEntry paused = KeepAdmission(admitted, *QueueEntryFor(in.app, in.status, false, setbacks));
  EXPECT_EQ(paused.admitted_at, std::nullopt);
  EXPECT_EQ(paused.due, in.now + absl::Seconds(1));
}

}  // namespace
}  // namespace spark_operator::steps
