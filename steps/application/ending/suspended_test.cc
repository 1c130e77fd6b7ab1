// The state Suspended, and an application's way through Kueue.

#include "steps/application/ending/restart.h"
#include "steps/application/launch/admission.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::kNow;

void HeldBySpec(Snapshot& s) { s.app.suspended = true; }
void StopsAttempts(Snapshot& s) { s.settings.suspend_stops_attempt = true; }
void NamesQueue(Snapshot& s) { s.kueue.wanted = {"q"}; }
void HasQuota(Snapshot& s) {
  s.kueue = {.wanted = {"q"},
             .workload = kueue::Workload{.labels = {"q"}, .pods = 2, .quota_reserved = true, .admitted = true},
             .has_placement = true};
}
void LosesQuota(Snapshot& s) {
  HasQuota(s);
  s.kueue.workload->eviction = "preempted";
}
void ExecutorsLinger(Snapshot& s) { s.kueue.pods_linger_until = s.now + absl::Seconds(7); }
void WasEvicted(Snapshot& s) { s.status.history.back().cause.reason = Reason::kKueueEviction; }
void WorkloadIsRefused(Snapshot& s) {
  s.kueue.refusal = {{Reason::kKueueAdmissionRequestFailed}, false, s.now + absl::Seconds(2)};
}

TEST(Suspended, StopsALiveAttemptOnlyWhereTheSettingAsks) {
  const Given running = Given({kDriverRequested, kRunningHealthy}).Pod(observers::Running()).And(HeldBySpec);
  const Given suspended = Given({kDriverRequested, kSuspended}).And(HeldBySpec);
  const Given resumed = Given({kDriverRequested, kSuspended}).Released();
  const auto keeps_all = [](Snapshot& s) { s.app.retention.when = Retention::When::kAlways; };
  const auto unconfirmed = [](Snapshot& s) { s.driver_is_confirmed = false; };
  Check({
      {"without the setting", running, "wait inf for SuspensionDeferred"},
      {"with it", running.And(StopsAttempts), "Suspended"},
      {"the watch may be behind", running.And(StopsAttempts).And(unconfirmed), "confirm"},
      {"the driver has ended", running.And(StopsAttempts).Pod(observers::Finished(0, kNow)), "Succeeded"},
      {"it ends before its deletion", suspended.Pod(observers::Finished(0, kNow)), "Succeeded"},
      {"it is not retained", suspended.Pod(observers::Running()).And(keeps_all), "delete-pod"},
      {"it is gone", suspended.Released(), "wait inf for Suspended"},
      {"executors are left", resumed.And(ExecutorsLinger), "wait 7s for PodsTerminating"},
      {"resumed", resumed, "Submitted"},
      {"cancelled", suspended.And([](Snapshot& s) { s.app.cancelled = true; }), "Failed"},
  });
}

TEST(Suspended, CostsNoRequestAndNoRoomOnceItsObjectsAreGone) {
  Snapshot in = Given({kDriverRequested, kSuspended}).And(HeldBySpec);
  SetWaiting(in.status, Suspension(), kNow);
  EXPECT_EQ(Outcome(in), "wait inf for Suspended");
  EXPECT_FALSE(QueueEntryFor(in.app, in.status, false));
}

TEST(Suspended, IsNoRestart) {
  Snapshot in = Given({kDriverRequested, kSuspended}).Released();
  in.status.attempt = {.id = 5, .restarts = 3, .failures = 2, .scheduling_failures = 1};
  const Status next = Decide(in).status;
  EXPECT_EQ(next.attempt, (Attempt{.id = 6, .restarts = 3, .failures = 2}));
  EXPECT_EQ(next.previous_history, in.status.history);
  EXPECT_EQ(LaunchDue(in.app.restart, next), absl::InfinitePast());
}

TEST(KueueStep, HoldsTheLaunchAndFollowsTheAttempt) {
  const Given submitted = Given({kSubmitted});
  const Given running = Given({kDriverRequested, kRunningHealthy}).Pod(observers::Running());
  const auto in_line = [](Snapshot& s) { s.kueue = {.wanted = {"q"}, .workload = kueue::Workload{.labels = {"q"}}}; };
  const auto one_ready = [](Snapshot& s) { s.ready_executors = 1; };
  Check({
      {"a label", submitted.And(NamesQueue), "workload:create"},
      {"suspended", submitted.And(NamesQueue).And(HeldBySpec), "wait inf for Suspended"},
      {"in line", submitted.And(in_line), "wait inf for KueueAdmissionPending"},
      {"suspended in line", submitted.And(in_line).And(HeldBySpec), "workload:delete"},
      {"admitted", submitted.And(HasQuota), "launch"},
      {"evicted, perhaps after a launch", submitted.And(LosesQuota), "find"},
      {"evicted before it", submitted.And(LosesQuota).Released(), "workload:delete"},
      {"evicted in a pause", submitted.Refused().And(LosesQuota).Released(), "workload:delete"},
      {"an executor is missing", running.And(HasQuota), "wait inf"},
      {"all are ready", running.And(HasQuota).And(one_ready), "workload:pods-ready"},
      {"that is refused", running.And(HasQuota).And(one_ready).And(WorkloadIsRefused),
       "wait 2s for KueueAdmissionRequestFailed"},
      {"evicted", running.And(LosesQuota), "Suspended"},
  });
}

TEST(KueueStep, GivesTheQuotaBackAfterThePods) {
  const Given ended = Given({kDriverRequested, kSucceeded}).And(HasQuota);
  const Given kept = Given({kDriverRequested, kSucceeded, kTerminatedWithoutReleaseResources}).And(HasQuota);
  const Given timed_out = Given({kDriverRequested, kDriverReadyTimedOut, kTerminatedWithoutReleaseResources})
                              .Pod(observers::Running(), false);
  const Given evicted = Given({kDriverRequested, kSuspended}).And(WasEvicted).Released();
  const auto backs_off = [](Snapshot& s) { s.kueue.workload->requeue_at = s.now + absl::Minutes(1); };
  Check({
      {"executors are left", ended.Released().And(ExecutorsLinger), "wait 7s for PodsTerminating"},
      {"all are gone", ended.Released(), "workload:delete"},
      {"its creation landed late", Given({kSucceeded, kResourceReleased}).And(HasQuota), "workload:delete"},
      {"a refusal holds up no deletion", ended.Released().Deleting().And(WorkloadIsRefused), "ResourceReleased"},
      {"a driver that is kept", kept.Pod(observers::Finished(0, kNow), false), "workload:succeeded"},
      {"one that runs on", timed_out.And(HasQuota), "wait inf"},
      {"but not when evicted", timed_out.And(LosesQuota), "delete-pod"},
      {"Kueue's back-off", evicted.And(LosesQuota).And(backs_off), "wait 1m for KueueAdmissionPending"},
      {"it is over", evicted.And(LosesQuota), "workload:delete"},
      {"the next attempt", evicted.And(NamesQueue), "Submitted"},
      {"spec.suspend wins", evicted.And(LosesQuota).And(HeldBySpec), "Suspended"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
