// The policies that rerun on an edit, stop a live driver for a suspension, limit restarts in total, and list executors.

#include "steps/application/launch/admission.h"
#include "steps/application/live/executors.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::kNow;

Given Rerunning(std::initializer_list<State> states, int submissions = 1, int executions = 1) {
  return Given(states).And([&](Snapshot& s) {
    s.app.restart = {RestartPolicy::When::kOnFailure, TotalRestarts{{2, absl::Seconds(10)}, {1, absl::Seconds(100)}}};
    s.app.retention.when = Retention::When::kIfEnded;
    s.app.spec_digest = s.status.spec_digest = "a";
    s.app.on_edit = OnEdit::kRerun;
    s.app.on_suspend = OnSuspend::kStopAttempt;
    s.app.running_when = DriverPodRuns{};
    s.status.totals = {submissions, executions, kNow};
  });
}

observers::Pod Exited(int code) {
  observers::Pod pod = observers::Running();
  pod.phase = code == 0 ? observers::Pod::Phase::kSucceeded : observers::Pod::Phase::kFailed;
  pod.containers[0].exit = {.code = code, .at = kNow};
  return pod;
}

void Edit(Snapshot& s) { s.app.spec_digest = "b"; }
void Suspend(Snapshot& s) { s.app.suspended = true; }
void Foreign(Snapshot& s) { s.status.spec_digest.clear(); }

TEST(InterruptStep, EndsAnAttemptForAnEditOrASuspension) {
  const Given running = Rerunning({kDriverRequested, kRunningHealthy}).Pod(observers::Running());
  const Given ended = Rerunning({kDriverRequested, kSucceeded, kTerminatedWithoutReleaseResources});
  const auto noted = [](Snapshot& s) { s.app.adopted_digest = "a"; };
  Check({
      {"nothing changed", running, "wait inf"},
      {"an edit", running.And(Edit), "Superseded"},
      {"an outcome is recorded first", running.Pod(Exited(0)).And(Edit), "Succeeded"},
      {"an edit after the end", ended.And(Edit), "Superseded"},
      {"a suspension wins over an edit", running.And(Edit).And(Suspend), "Suspending"},
      {"a suspension after the end", ended.And(Suspend), "wait inf"},
      {"another operator's attempt", ended.And(Foreign).And(Edit), "note-spec"},
      {"once noted", ended.And(Foreign).And(noted), "wait inf"},
      {"and then edited", ended.And(Foreign).And(noted).And(Edit), "Superseded"},
      {"the driver is stopped", Rerunning({kDriverRequested, kSuspending}).Pod(observers::Running()), "delete-pod"},
      {"unless it has finished", Rerunning({kDriverRequested, kSuspending}).Pod(Exited(0)), "Succeeded"},
      {"then it waits", Rerunning({kDriverRequested, kSuspending}).Released().And(Suspend),
       "ScheduledToRestart for Suspended"},
  });
}

TEST(TimeoutStep, SparesAQueuedDriverAndCountsAnAdoptedOnesTimeFromNow) {
  const Given late = Rerunning({kDriverRequested}).Pod({.name = "p"}).After(9000);
  Check({
      {"ours", late, "DriverStartTimedOut"},
      {"queued", late.And([](Snapshot& s) { s.app.timeouts.may_queue = true; }), "wait inf"},
      {"adopted", late.And(Foreign).And([](Snapshot& s) {
         s.app.adopted_digest = "a";
         s.inherited_at = s.now;
       }),
       "wait 5m"},
  });
}

TEST(Decide, ClearsTheTotalsForAnEditAndKeepsItForASuspension) {
  const Status edited = Decide(Rerunning({kDriverRequested, kSuperseded}).Released().And(Edit)).status;
  EXPECT_EQ(edited.totals, Totals());
  EXPECT_EQ(edited.spec_digest, "b");
  EXPECT_EQ(edited.attempt.id, 1);
  EXPECT_EQ(Decide(Rerunning({kDriverRequested, kSuspending}).Released()).status.totals.executions, 1);
}

TEST(Decide, TakesTheSpecOfADriverThatWasLaunchedBeforeACrashAndAnEdit) {
  const Given found = Rerunning({kScheduledToRestart}).Pod(observers::Running()).And(Edit).And([](Snapshot& s) {
    s.driver->spec_digest = "a";
  });
  EXPECT_EQ(Outcome(found), "DriverRequested RunningHealthy Superseded");
}

TEST(CleanupStep, RetriesByTheTotals) {
  const auto failed = [](int submissions, int executions) {
    return Rerunning({kDriverRequested, kFailed}, submissions, executions).Pod(Exited(1), false);
  };
  Check({
      {"the pause grows", failed(3, 2), "wait 30s for BackingOff"},
      {"up to a cap", failed(1000, 2), "wait 5m for BackingOff"},
      {"and counts from the submission", failed(3, 2).After(30), "delete-companions"},
      {"a suspension cuts it short", failed(3, 2).And(Suspend), "delete-companions"},
      {"N retries allow N+1 runs", failed(3, 3), "TerminatedWithoutReleaseResources"},
      {"no limit means no retry", failed(1, 1).And([](Snapshot& s) { s.app.restart.counting = TotalRestarts{}; }),
       "TerminatedWithoutReleaseResources"},
      {"a group goes though all else stays", failed(3, 3).And([](Snapshot& s) { s.app.has_pod_group = true; }),
       "delete-group"},
      {"a failed submission", Rerunning({kSchedulingFailure}, 1, 0).Released(), "wait 1m40s for BackingOff"},
      {"earlier submissions count", Rerunning({kSchedulingFailure}, 2, 1).Released(), "ResourceReleased"},
      {"a driver that was given up on goes at once",
       Rerunning({kDriverRequested, kDriverStartTimedOut}).Pod(observers::Running()), "delete-pod"},
  });
}

TEST(Queue, FreesTheSlotDuringARetryIntervalWhateverStatusSaysOfTheWait) {
  const auto holds_room = [](const Given& in) { return QueueEntryFor(in.app, in.status, false).has_value(); };
  Given failed = Rerunning({kDriverRequested, kFailed});
  EXPECT_FALSE(holds_room(failed));
  EXPECT_FALSE(holds_room(Rerunning({kSchedulingFailure}, 1, 0)));
  EXPECT_TRUE(holds_room(Rerunning({kDriverRequested, kFailed}, 3, 3))) << "the last attempt, until it is cleaned up";
  failed.status.history.back().at += absl::Minutes(1);
  EXPECT_TRUE(holds_room(failed)) << "the interval passed while it ran, so it goes on at once";
}

TEST(TrackExecutors, ListsLiveOnesFirstAndSettles) {
  Status status = Given({kDriverRequested, kRunningHealthy}).status;
  Executors seen;
  const std::string stem(60, 'x');
  for (int i = 1; i <= 5000; ++i)
    seen[absl::StrCat(stem, i)].state = i % 50 == 0 ? Executor::State::kRunning : Executor::State::kFailed;
  TrackExecutors(status, seen, 1000);
  EXPECT_EQ(std::ranges::count_if(status.executors, [](const auto& entry) { return entry.second.live(); }), 100);
  EXPECT_LT(status.executors.size() * (stem.size() + 20), 56 << 10);
  EXPECT_TRUE(status.executors.contains(stem + "4999"));
  const Status once = status;
  TrackExecutors(status, seen, 1000);
  EXPECT_EQ(status, once);
  TrackExecutors(status, seen, 40);
  EXPECT_EQ(status.executors.size(), 40);
  EXPECT_TRUE(std::ranges::all_of(status.executors, [](const auto& entry) { return entry.second.live(); }));
}

TEST(TrackExecutors, AVanishedOneTakesTheApplicationsOutcome) {
  const std::pair<State, Executor::State> cases[] = {{kRunningHealthy, Executor::State::kUnknown},
                                                     {kSucceeded, Executor::State::kCompleted},
                                                     {kFailed, Executor::State::kFailed}};
  for (const auto& [state, want] : cases) {
    Status status = Given({kDriverRequested, state}).status;
    status.executors["e"].state = Executor::State::kRunning;
    TrackExecutors(status, {}, 10);
    EXPECT_EQ(status.executors["e"].state, want) << NameOf(state);
  }
}

}  // namespace
}  // namespace spark_operator::steps
