// Retries by cause, the limits on a run, and what they count.

#include "steps/application/live/executors.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::Finished;
using observers::kNow;
using observers::Running;

const observers::Pod kEvicted = observers::Deleted(Finished(143), kNow);

observers::Pod OutOfMemory() {
  observers::Pod pod = Finished(137);
  pod.containers[0].exit->cause.reason = Reason::kOOMKilled;
  return pod;
}

// The snapshot after an attempt whose driver ends so, and whose objects are then released.
Given EndedBy(const observers::Pod& pod, Given in) {
  Append(in.status, kDriverRequested, in.now, {});
  ++in.status.totals.executions;
  in.status = Decide(in.Pod(pod)).status;
  in.status = Decide(in.Released()).status;
  return in;
}

using Counting = decltype(RestartPolicy::counting);
// Both allow one restart.
const Counting kOneInARow = ConsecutiveRestarts{.limit = 1};
const Counting kOneInAll = TotalRestarts{.failure = {1}};

Given Retrying(const RetryPolicy& retry, const Counting& counting) {
  return Given({kSubmitted}).And([&](Snapshot& s) {
    s.app.retry = retry;
    s.app.restart = {RestartPolicy::When::kOnFailure, counting};
  });
}

// The number of attempts that are launched if they end so, one after another.
int64_t Attempts(Given in, const std::vector<observers::Pod>& endings) {
  for (const observers::Pod& pod : endings) {
    if (in.status.current().state != kResourceReleased) in = EndedBy(pod, in);
  }
  return in.status.attempt.id + 1;
}

TEST(Retries, DisruptionsHaveABudgetOfTheirOwn) {
  const observers::Pod failed = Finished(1);
  for (const Counting& counting : {kOneInARow, kOneInAll}) {
    EXPECT_EQ(Attempts(Retrying({}, counting), {kEvicted, kEvicted, failed}), 2);
    Given in = Retrying({.disruptions = 2}, counting);
    EXPECT_EQ(Attempts(in, {kEvicted, kEvicted, failed, failed, failed}), 4);
    EXPECT_EQ(Attempts(in, {failed, kEvicted, kEvicted, failed, failed}), 4);
    EXPECT_EQ(Attempts(in, {kEvicted, kEvicted, kEvicted, failed}), 3);
    in.app.restart.when = RestartPolicy::When::kNever;
    EXPECT_EQ(Attempts(in, {kEvicted, failed, failed}), 2);
  }
}

TEST(Retries, OnlyALongRunRefillsThatBudget) {
  Given in({kDriverRequested});
  in.status.retries.disruptions = 2;
  Append(in.status, kSuspending, absl::InfiniteFuture(), {});
  EXPECT_EQ(Decide(in.Released()).status.retries.disruptions, 2);
  in.app.restart.counting = ConsecutiveRestarts{.reset_after = absl::Hours(1)};
  EXPECT_EQ(Decide(in.Released()).status.retries.disruptions, 0);
}

TEST(Retries, AListedCodeIsFinal) {
  const Given in = Retrying({.final_exit_codes = {2, 143}}, kOneInARow);
  EXPECT_EQ(Attempts(in, {Finished(1)}), 2);
  EXPECT_EQ(Attempts(in, {kEvicted}), 2);
  EXPECT_EQ(CurrentEnding(EndedBy(Finished(2), in).status)->cause.message,
            "The driver exited with code 2 (Error). That exit code is listed as final.");
}

TEST(Retries, OnlyTheRoleThatRanOutGetsMore) {
  Given in = Retrying({.raises_memory = true}, ConsecutiveRestarts{.limit = 9});
  EXPECT_EQ(EndedBy(Finished(137), in).status.retries.raises, MemoryRaises());
  EXPECT_EQ(EndedBy(Finished(1), EndedBy(OutOfMemory(), EndedBy(OutOfMemory(), in))).status.retries.raises,
            (MemoryRaises{2, 0}));
  in.failed_executors = {{1, {Reason::kOOMKilled, ""}}};
  EXPECT_EQ(EndedBy(Finished(1), in).status.retries.raises, (MemoryRaises{0, 1}));
  EXPECT_EQ(EndedBy(Finished(1), in).status.executor_failures, ExecutorFailures());
}

Given Limited(std::initializer_list<State> states) {
  return Given(states).And([](Snapshot& s) {
    s.app.limits = {absl::Seconds(20), 1};
    s.app.restart.when = RestartPolicy::When::kAlways;
    s.status.first_launch = kNow;
  });
}

TEST(LimitStep, EndsARunAtItsDeadlineForGood) {
  const Given running = Limited({kDriverRequested, kRunningHealthy}).Pod(Running());
  const Given late = running.After(20).And([](Snapshot& s) { s.status = Decide(s).status; });
  const Given kept = late.And([](Snapshot& s) { s.app.retention.when = Retention::When::kAlways; });
  Check({
      {"before it", running.After(5), "wait 15s"},
      {"from the launch", running.After(5).And([](Snapshot& s) { s.status.first_launch.reset(); }), "wait 15s"},
      {"at it", running.After(20), "Failed"},
      {"on a lost node", running.Pod(observers::Deleted(Running(), kNow)).After(20), "Failed"},
      {"an outcome wins", running.Pod(Finished(0)).After(99), "Succeeded"},
      {"in a pause", Limited({kFailed, kScheduledToRestart}), "wait 20s"},
      {"after it", Limited({kFailed, kScheduledToRestart}).After(20), "Failed"},
      {"the driver is stopped", late, "delete-pod"},
      {"and not retried", late.Released().And([](Snapshot& s) { s.driver.reset(); }), "ResourceReleased"},
      {"a kept one too", kept, "stop-containers"},
      {"which takes a while", kept.And([](Snapshot& s) { s.driver->told_to_stop = true; }),
       "wait inf for DriverTerminating"},
      {"then it stays", kept.Pod(Finished(143), false), "TerminatedWithoutReleaseResources"},
      {"a pending one cannot", kept.Pod(observers::Pending()), "delete-pod"},
  });
  const Given suspended = Limited({kFailed, kScheduledToRestart}).And([](Snapshot& s) { s.app.suspended = true; });
  EXPECT_EQ(Decide(suspended).status.first_launch, std::nullopt);
}

TEST(LimitStep, CountsADeadlineThatIsAddedLaterFromTheFirstLaunch) {
  for (const Counting& counting : {kOneInARow, kOneInAll}) {
    Given in = EndedBy(Finished(1), Retrying({}, counting)).After(60);
    Append(in.status, kDriverRequested, in.now, {});
    in.app.limits.deadline = absl::Seconds(50);
    EXPECT_EQ(Decide(in.Pod(Running())).status.current().cause.reason, Reason::kRunDeadlineExceeded);
  }
  EXPECT_EQ(EndedBy(Finished(0), Retrying({}, kOneInARow)).status.first_launch, std::nullopt) << "no retry, no field";
}

TEST(LimitStep, DoesNotBlameExecutorsThatDieOfTheirDriversEviction) {
  const auto failed_at = [](std::optional<absl::Time> at) {
    return Limited({kDriverRequested, kRunningHealthy}).Pod(observers::Deleted(Running(), kNow)).And([&](Snapshot& s) {
      s.app.limits.executor_failures = 0;
      s.failed_executors = {{1, {Reason::kError}, at}};
    });
  };
  Check({
      {"after the eviction began", failed_at(kNow + absl::Seconds(1)), "wait 20s for DriverTerminating"},
      {"in its second", failed_at(kNow), "wait 20s for DriverTerminating"},
      {"at no known time", failed_at(std::nullopt), "wait 20s for DriverTerminating"},
      {"before it", failed_at(kNow - absl::Seconds(1)), "Failed"},
  });
  EXPECT_EQ(Decide(failed_at(kNow).Pod(kEvicted)).status.executor_failures.count, 0);
}

TEST(LimitStep, EndsAnAttemptWithOneFailedExecutorTooMany) {
  Given in = Limited({kDriverRequested, kRunningHealthy}).Pod(Running());
  in.failed_executors = {{1, {Reason::kError, "One failed."}}};
  EXPECT_EQ(Outcome(in), "wait 20s");
  in.status = Decide(in).status;
  in.failed_executors = {{2, {Reason::kError, "Two failed."}}};
  const Status status = Decide(in).status;
  EXPECT_EQ(status.current().cause,
            (Cause{Reason::kTooManyExecutorFailures, "Failed executors: 2, where 1 may fail. Two failed."}));
  EXPECT_EQ(status.executor_failures.count, 2);
}

}  // namespace
}  // namespace spark_operator::steps
