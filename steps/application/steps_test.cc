#include "steps/application/steps.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "steps/application/ending/restart.h"
#include "steps/application/testing/given.h"
#include "steps/events.h"

namespace spark_operator::steps {
namespace {

using absl::Seconds;
using observers::Deleted;
using observers::Finished;
using observers::kNow;
using observers::Pending;
using observers::Running;
using observers::WithLiveSidecar;
using enum State;

void Invalid(Snapshot& s) { s.app.problem = {{Reason::kInvalidSpec, "spec.x"}, true}; }
void Restarts(Snapshot& s) { s.app.restart.when = RestartPolicy::When::kOnFailure; }
void KeepsFailures(Snapshot& s) { s.app.retention.when = Retention::When::kOnFailure; }

TEST(Steps, LaunchOneDriverPerAttempt) {
  const Given fresh{};
  const Given restarting{kSubmitted, kFailed, kScheduledToRestart};
  Check({
      {"finalizer first", fresh.And([](auto& s) { s.app.has_finalizer = false; }), "+finalizer"},
      {"launches without a write", fresh, "launch"},
      {"reads spark-defaults.conf first", fresh.And([](auto& s) { s.unread_defaults = "map"; }), "read-defaults"},
      {"finds its pod", fresh.Pod(Pending()), "Submitted DriverRequested wait 5m"},
      {"reads back a lost reply", fresh.Refused().And([](auto& s) { s.driver_may_exist = true; }), "find"},
      {"waits out the back-off", restarting.After(21), "wait 9s"},
      {"launches when due", restarting.After(30), "launch"},
      {"stops an earlier driver first", restarting.After(30).And([](auto& s) { s.stray = Driver{Running()}; }),
       "delete-pod"},
      {"invalid spec", fresh.And(Invalid), "Submitted SchedulingFailure"},
      {"unsupported mode", fresh.And([](auto& s) { s.app.problem = SpecProblem(); }), "Submitted Failed"},
      {"an edit spares a launched pod", fresh.And(Invalid).Pod(Pending()), "Submitted DriverRequested wait 5m"},
  });
}

TEST(Steps, RetryALaunchUntilTheStartTimeout) {
  const Given submitted{kSubmitted};
  const Given restarting{kSubmitted, kFailed, kScheduledToRestart};
  Check({
      {"says why", Given{}.Refused(), "Submitted wait 1s for ExceededQuota"},
      {"tries again", submitted.Refused().After(1), "launch"},
      {"gives up", submitted.After(300).Refused(), "SchedulingFailure"},
      {"tries once more after an outage", submitted.Refused().After(999), "launch"},
      {"counts from the first try", restarting.After(999).Refused(), "wait 1s for ExceededQuota"},
      {"remembers that try", restarting.And([](auto& s) { s.status.waiting = Waiting{{}, kNow}; }).After(999).Refused(),
       "SchedulingFailure"},
      {"a refusal is final", submitted.Refused(true), "SchedulingFailure"},
  });
}

TEST(Steps, DoubleTheWaitBetweenLaunchesUpToACap) {
  const auto refused = [](int times) {
    return Given{kSubmitted}.Refused().And([=](Snapshot& s) { s.launch_failure.value().count = times; });
  };
  Check({
      {"first", refused(1), "wait 250ms for ExceededQuota"},
      {"last below the cap", refused(6), "wait 8s for ExceededQuota"},
      {"capped", refused(7), "wait 10s for ExceededQuota"},
      {"no overflow", refused(1000), "wait 10s for ExceededQuota"},
  });
}

TEST(Steps, HoldBackASuspendedApplication) {
  const auto suspend = [](Snapshot& s) { s.app.suspended = true; };
  const Given resumed =
      Given{kSubmitted}.And([](auto& s) { s.status.waiting = Waiting{{Reason::kSuspended}, kNow}; }).After(999);
  Check({
      {"before launch", Given{}.And(suspend), "Submitted wait inf for Suspended"},
      {"even if invalid, so that it can be mended", Given{}.And(suspend).And(Invalid),
       "Submitted wait inf for Suspended"},
      {"between attempts", Given{kFailed, kScheduledToRestart}.And(suspend).After(999), "wait inf for Suspended"},
      {"not once launched", Given{kSubmitted}.And(suspend).Pod(Pending()),
       "DriverRequested wait 5m for SuspensionDeferred"},
      {"not while running", Given{kRunningHealthy}.And(suspend).Pod(Running()), "wait inf for SuspensionDeferred"},
      {"the start timeout counts from the resumption", resumed.Refused(), "wait 1s for ExceededQuota"},
  });
  EXPECT_EQ(Decide(resumed.Refused()).status.waiting->since, resumed.now);
}

TEST(Steps, FollowTheDriver) {
  const Given requested{kSubmitted, kDriverRequested};
  observers::Pod unready = Running();
  unready.ready = false;
  Check({
      {"all in one write", requested.Pod(Running()), "DriverStarted DriverReady RunningHealthy wait inf"},
      {"started late beats the timeout", requested.Pod(unready).After(999), "DriverStarted wait 5m"},
      {"finished unseen", requested.Pod(Finished(0)), "Succeeded"},
      {"bad image", requested.Pod(observers::Waiting(Reason::kErrImagePull)).After(60), "wait 4m for ErrImagePull"},
      {"start timeout", requested.Pod(Pending()).After(300), "DriverStartTimedOut"},
      {"ready timeout", Given{kDriverStarted}.Pod(unready).After(300), "DriverReadyTimedOut"},
      {"missing from the cache", Given{kRunningHealthy}, "find"},
      {"missing from the server", Given{kRunningHealthy}.Released(), "Failed"},
      {"being deleted", Given{kRunningHealthy}.Pod(Deleted(Running(), kNow)), "wait inf for DriverTerminating"},
      {"deleted", Given{kRunningHealthy}.Pod(Deleted(Running(), kNow, true)), "DriverEvicted"},
  });
}

TEST(Steps, KeepTheLaunchsWarningsThroughAnObstacle) {
  Snapshot in =
      Given{}.Pod(observers::Waiting(Reason::kErrImagePull)).And([](auto& s) { s.launch_warnings = "spec.a"; });
  in.status = Decide(in).status;
  EXPECT_THAT(in.status.current().cause.message, testing::EndsWith("(ErrImagePull): detail"));
  EXPECT_EQ(in.status.current().warnings, "spec.a");
  EXPECT_EQ(Decide(in).status, in.status);
  in.driver->pod = Pending();
  EXPECT_EQ(Decide(in).status.current().warnings, "spec.a");
}

TEST(Steps, CountExecutors) {
  const Given ready{kDriverReady};
  const Given healthy{kRunningHealthy};
  Check({
      {"none yet", ready.Executors(0, {2, 2, 3}), "wait 5m"},
      {"too few", ready.Executors(1, {2, 2, 3}).After(200), "InitializedBelowThresholdExecutors wait 5m"},
      {"too few for too long", ready.Executors(0, {2, 2, 3}).After(300), "ExecutorsStartTimedOut"},
      {"enough", ready.Executors(2, {2, 2, 3}), "RunningWithPartialCapacity wait inf"},
      {"all", ready.Executors(3, {2, 2, 3}), "RunningHealthy wait inf"},
      {"lost some", healthy.Executors(1, {2, 2, 3}).After(999), "RunningWithBelowThresholdExecutors wait inf"},
      {"no minimum", healthy.Executors(0, {2, 0, 3}), "wait inf"},
      {"they leave with the driver", healthy.Executors(0, {2, 2, 3}).Pod(Finished(0)), "Succeeded"},
  });
}

TEST(Steps, CleanUpInOrder) {
  const Given failed{kDriverRequested, kFailed};
  Check({
      {"companions", failed.Pod(Finished(1)), "delete-companions"},
      {"finalizer", failed.Pod(Finished(1)).Released(), "release-pod"},
      {"pod", failed.Pod(Finished(1), false).Released(), "delete-pod"},
      {"done", failed.Released(), "ResourceReleased"},
      {"does not trust the cache", failed, "find"},
      {"a live pod stops first", failed.Pod(Running()).After(999), "delete-pod"},
      {"no restart while it runs", failed.And(Restarts).Pod(Deleted(Running(), kNow)), "wait 5m for DriverTerminating"},
      {"force", failed.Pod(Deleted(Running(), kNow)).After(300), "force-delete"},
      {"restart", failed.And(Restarts).And(KeepsFailures).Released(), "ScheduledToRestart"},
      {"no restart of an invalid spec", Given{kSubmitted, kSchedulingFailure}.And(Restarts).And(Invalid).Released(),
       "ResourceReleased"},
      {"a kept pod loses the finalizer", failed.And(KeepsFailures).Pod(Finished(1)), "release-pod"},
      {"the last attempt is kept", failed.And(Restarts).And(KeepsFailures).Pod(Finished(1), false).And([](auto& s) {
         s.status.attempt.restarts = 3;
       }),
       "TerminatedWithoutReleaseResources"},
  });
}

TEST(Steps, AfterTheEnd) {
  const auto limits = [](Snapshot& s) { s.app.retention = {.keep_for = Seconds(100), .time_to_live = Seconds(200)}; };
  const Given kept = Given{kSucceeded, kTerminatedWithoutReleaseResources}.And(limits);
  const Given released{kSucceeded, kResourceReleased};
  Check({
      {"kept", kept.Pod(Finished(0), false), "wait 1m40s"},
      {"sidecars get their grace", kept.Pod(WithLiveSidecar(Finished(0)), false), "wait 30s"},
      {"and are stopped", kept.Pod(WithLiveSidecar(Finished(0)), false).After(30), "stop-containers"},
      {"retention ends", kept.Released().After(100), "ResourceReleased"},
      {"settled", released, "wait inf"},
      {"time to live", released.And(limits).After(50), "wait 2m30s"},
      {"expired", released.And(limits).After(200), "delete-app"},
      {"a pod that landed late", released.Pod(Pending()), "delete-pod"},
  });
}

TEST(Steps, Deletion) {
  const Given running = Given{kRunningHealthy}.Deleting();
  Check({
      {"with grace, however old", running.Pod(Running()).After(9999), "delete-pod"},
      {"our own deletion is no outcome", running.Pod(Deleted(Finished(143), kNow - Seconds(1))), "delete-companions"},
      {"an unrecorded outcome is", running.Pod(Finished(0)), "Succeeded"},
      {"released", running.Released(), "ResourceReleased"},
      {"let go", Given{kResourceReleased}.Deleting(), "-finalizer"},
      {"orphaned", running.Pod(Running()).And([](auto& s) { s.app.orphaning = true; }), "release-pod"},
  });
}

TEST(Restart, CountsAndLimits) {
  using When = RestartPolicy::When;
  using Rules = ConsecutiveRestarts;
  const Attempt before{.id = 5, .restarts = 2, .failures = 2, .scheduling_failures = 1};
  const struct {
    const char* name;
    RestartPolicy policy;
    State ending;
    std::optional<Attempt> want;
  } cases[] = {
      {"never", {}, kFailed, {}},
      {"success", {When::kAlways}, kSucceeded, Attempt{6, 3, 0, 0}},
      {"success is no failure", {When::kOnFailure}, kSucceeded, {}},
      {"failure", {When::kOnFailure}, kDriverEvicted, Attempt{6, 3, 3, 0}},
      {"scheduling", {When::kOnInfrastructureFailure}, kSchedulingFailure, Attempt{6, 3, 3, 2}},
      {"not infrastructure", {When::kOnInfrastructureFailure}, kDriverReadyTimedOut, {}},
      {"limit", {When::kAlways, Rules{.limit = 2}}, kSucceeded, {}},
      {"failure limit", {When::kAlways, Rules{.failure = {2}}}, kFailed, {}},
      {"scheduling limit wins",
       {When::kAlways, Rules{.failure = {0}, .scheduling_failure = {2}}},
       kSchedulingFailure,
       Attempt{6, 3, 3, 2}},
      {"reset", {When::kAlways, Rules{.limit = 1, .reset_after = Seconds(10)}}, kFailed, Attempt{6, 1, 0, 0}},
      {"back-off is not run time", {When::kAlways, Rules{.limit = 1, .reset_after = Seconds(11)}}, kFailed, {}},
  };
  for (const auto& c : cases) {
    Status status{.attempt = before};
    Append(status, kScheduledToRestart, kNow, {});
    Append(status, kDriverRequested, kNow + Seconds(30), {});
    Append(status, c.ending, kNow + Seconds(40), {});
    EXPECT_EQ(NextAttempt({.restart = c.policy}, status), c.want) << c.name;
    EXPECT_EQ(FinalOutcome({.restart = c.policy}, status) == nullptr, c.want.has_value()) << c.name;
  }
}

TEST(Restart, TakesTheMostSpecificBackoff) {
  const RestartPolicy policy{.counting = ConsecutiveRestarts{.failure = {.backoff = Seconds(2)},
                                                             .scheduling_failure = {.backoff = Seconds(1)}}};
  EXPECT_EQ(Backoff(policy, kSchedulingFailure), Seconds(1));
  EXPECT_EQ(Backoff(policy, kFailed), Seconds(2));
  EXPECT_EQ(Backoff(policy, kSucceeded), Seconds(30));
}

TEST(Steps, ExplainARefusalAlsoBeforeThereIsAStatus) {
  const Refusal refusal = {{Reason::kForbidden, "no"}};
  EXPECT_EQ(ExplainRefusal(Given{kFailed}, refusal).waiting->cause, RefusedRequest(refusal));
  EXPECT_EQ(ExplainRefusal(Given{}, refusal).current().cause, RefusedRequest(refusal));
}

TEST(Steps, RemoveADriverThatLandsLateWhateverIsRetained) {
  const auto retained = [](const Given& given) {
    return given.And([](Snapshot& s) { s.app.retention.when = Retention::When::kAlways; });
  };
  const observers::Pod late = observers::Pending();
  Check({
      {"after a success", retained(Given{kDriverRequested, kSucceeded}).Pod(late), "delete-pod"},
      {"after a failed launch", retained(Given{kSubmitted, kSchedulingFailure}).Pod(late), "delete-pod"},
      {"after the end", retained(Given{kSucceeded, kTerminatedWithoutReleaseResources}).Pod(late), "delete-pod"},
      {"or a copy", retained(Given{kFailed, kTerminatedWithoutReleaseResources}).Pod(late, false), "delete-pod"},
      {"but not one that timed out", retained(Given{kDriverRequested, kDriverStartTimedOut}).Pod(late), "release-pod"},
  });
}

TEST(Steps, ReadADriverThatTheWatchCannotSeeOnATimer) {
  const Given hidden = Given{kRunningHealthy}.Pod(observers::Running()).And([](Snapshot& s) {
    s.driver->unwatched = {{Reason::kForbidden}};
  });
  Check({{"at first", hidden, "wait 1s for Forbidden"}, {"later", hidden.After(600), "wait 30s for Forbidden"}});
}

TEST(Steps, LetOnlyADeletionGoOnWithoutItsStatus) {
  EXPECT_TRUE(Decide(Given{kRunningHealthy}.Deleting()).may_skip_refused_status);
  EXPECT_FALSE(Decide(Given{kRunningHealthy}).may_skip_refused_status);
}

TEST(Status, GivesWarningsTheRoomThatTheMessageLeaves) {
  Status status = Given{kDriverRequested}.status;
  SetCause(status, {.message = std::string(1000, 'm')});
  SetWarnings(status, std::string(100, 'w'));
  EXPECT_EQ(MessageWithWarnings(status.current()), std::string(1000, 'm') + " Warnings: wwwwwwwwww...");
}

TEST(Status, KeysKeepRisingWhenHistoryIsTrimmed) {
  Status status = Given{kSubmitted, kFailed}.status;
  BeginAttempt(status, {.id = 1}, kNow, {}, /*trim=*/true);
  EXPECT_EQ(status.history.size(), 1);
  EXPECT_EQ(status.current().key, 2);
  EXPECT_EQ(PreviousEnding(status)->state, kFailed);
  EXPECT_EQ(CurrentEnding(status), nullptr);
}

TEST(Status, FlappingExecutorsDoNotPushOutTheLaunch) {
  Status status = Given{kSubmitted, kDriverRequested}.status;
  for (int i = 0; i < 500; ++i) Append(status, i % 2 ? kRunningHealthy : kRunningWithPartialCapacity, kNow, {});
  EXPECT_LE(status.history.size(), 48);
  EXPECT_EQ(status.history[1].state, kDriverRequested);
  EXPECT_EQ(status.current().key, 501);
}

TEST(Status, ShortensMessagesBetweenCharacters) {
  std::string message;
  for (int i = 0; i < 1000; ++i) message += "数";
  Status status;
  Append(status, kFailed, kNow, {.message = message});
  EXPECT_EQ(status.current().cause.message, message.substr(0, 1020) + "...");
}

}  // namespace
}  // namespace spark_operator::steps
