#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "observers/driver_ready.h"
#include "observers/driver_running.h"
#include "observers/driver_start.h"
#include "observers/driver_timeout.h"
#include "observers/testing/pods.h"

namespace spark_operator::observers {
namespace {

using ::testing::HasSubstr;
using Phase = Pod::Phase;
using Role = Container::Role;

constexpr absl::Duration kSecond = absl::Seconds(1);

Pod Marked(Pod pod, const char* reason, absl::Time at = kNow) {
  pod.disruption = Disruption{{Reason::Named(reason), ""}, at};
  return pod;
}

Pod FailedAs(Pod pod, const char* reason) {
  pod.phase = Phase::kFailed;
  pod.cause.reason = Reason::Named(reason);
  return pod;
}

std::string Verdict(const Pod& pod) {
  const std::optional<Ending> ending = DriverEnding(pod);
  constexpr const char* kKinds[] = {"succeeded ", "failed ", "disrupted "};
  return ending ? absl::StrCat(kKinds[static_cast<int>(ending->kind)], ending->cause.reason) : "none";
}

TEST(DriverEnding, Table) {
  Pod out_of_memory = Finished(137);
  out_of_memory.containers[0].exit->cause.reason = Reason::kOOMKilled;
  Pod restarted = Running();
  restarted.containers[0].restarts = 1;
  Pod no_statuses = Pending();
  no_statuses.phase = Phase::kSucceeded;
  const struct {
    const char* name;
    Pod pod;
    const char* want;
  } cases[] = {
      {"pending", Pending(), "none"},
      {"running", Running(), "none"},
      {"exit 0", Finished(0), "succeeded Completed"},
      {"exit 1", Finished(1), "failed Error"},
      {"out of memory", out_of_memory, "failed OOMKilled"},
      {"phase alone", no_statuses, "succeeded Completed"},
      {"restarted", restarted, "failed DriverRestarted"},
      {"sidecar failed first", With(Running(), Role::kSidecar, 1), "none"},
      {"sidecar finished first", With(Running(), Role::kSidecar, 0), "none"},
      {"sidecar lives on", WithLiveSidecar(Finished(0)), "succeeded Completed"},
      {"sidecar fails the pod", With(Finished(0), Role::kSidecar, 1, Phase::kFailed), "succeeded Completed"},
      {"init container done", With(Pending(), Role::kInit, 0), "none"},
      {"init container failed", With(Pending(), Role::kInit, 2), "failed Error"},
      {"refused by the kubelet", FailedAs(Pending(), "OutOfcpu"), "failed OutOfcpu"},
      {"deadline, exit 0", FailedAs(Finished(0), "DeadlineExceeded"), "failed DeadlineExceeded"},
      {"evicted before any container ran", FailedAs(Pending(), "Evicted"), "disrupted Evicted"},
      {"evicted, exit 0", Marked(FailedAs(Finished(0), "Evicted"), "TerminationByKubelet", kNow + kSecond),
       "disrupted Evicted"},
      {"evicted long after it finished",
       Marked(FailedAs(Finished(0), "Evicted"), "TerminationByKubelet", kNow + absl::Minutes(5)),
       "succeeded Completed"},
      {"marked but unharmed", Marked(Running(), "PreemptionByScheduler"), "none"},
      {"marked, then finished by itself", Marked(Finished(0), "PreemptionByScheduler", kNow - kSecond),
       "succeeded Completed"},
      {"collected while running", Marked(FailedAs(Running(), ""), "DeletionByPodGC"), "disrupted DeletionByPodGC"},
      {"deleted, still stopping", Deleted(Running(), kNow), "none"},
      {"deleted, sidecar still stopping", Deleted(WithLiveSidecar(Finished(0)), kNow - kSecond), "none"},
      {"deleted without grace", Deleted(Running(), kNow, true), "disrupted DriverDeleted"},
      {"deleted, then exit 0", Deleted(Finished(0), kNow - kSecond), "disrupted DriverDeleted"},
      {"finished in the second of its deletion", Deleted(Finished(0), kNow), "succeeded Completed"},
      {"failed in the second of its deletion", Deleted(Finished(1), kNow), "failed Error"},
      {"out of memory in the second of its deletion", Deleted(out_of_memory, kNow), "failed OOMKilled"},
      {"terminated in the second of its deletion", Deleted(Finished(143), kNow), "disrupted DriverDeleted"},
      {"terminated in the second of its eviction", Marked(Deleted(Finished(143), kNow), "EvictionByEvictionAPI"),
       "disrupted EvictionByEvictionAPI"},
      {"terminated in the second of its preemption", Marked(Deleted(Finished(143), kNow), "PreemptionByScheduler"),
       "disrupted PreemptionByScheduler"},
      {"terminated in that second, sidecar still stopping", Deleted(WithLiveSidecar(Finished(143)), kNow), "none"},
      {"init container terminated in that second", Deleted(With(Pending(), Role::kInit, 143, Phase::kFailed), kNow),
       "disrupted DriverDeleted"},
      {"terminated, then deleted", Deleted(Finished(143), kNow + kSecond), "failed Error"},
      {"failed, then deleted", Deleted(Finished(1), kNow + kSecond, true), "failed Error"},
      {"drained", Marked(Deleted(Finished(0), kNow, true), "EvictionByEvictionAPI", kNow - kSecond),
       "disrupted EvictionByEvictionAPI"},
  };
  for (const auto& c : cases) EXPECT_EQ(Verdict(c.pod), c.want) << c.name;
}

TEST(DriverEnding, SaysWhoExitedAndHow) {
  Pod pod = With(Pending(), Role::kInit, 2);
  pod.containers[1].exit->cause = {Reason::kError, "no such bucket"};
  EXPECT_EQ(DriverEnding(pod)->cause.message, "Init container other exited with code 2 (Error): no such bucket");
}

TEST(DriverStart, OnlySparksContainerCounts) {
  Pod pod = WithLiveSidecar(Pending());
  pod.containers[1].ready = true;
  EXPECT_FALSE(DriverHasStarted(pod));
  EXPECT_TRUE(DriverHasStarted(WithLiveSidecar(Running())));
}

TEST(DriverStart, ReportsOnlyRealObstacles) {
  Pod unscheduled = Pending();
  unscheduled.unscheduled = Cause{Reason::kUnschedulable, "0/3 nodes"};
  EXPECT_THAT(DriverObstacle(unscheduled)->message, HasSubstr("0/3 nodes"));
  EXPECT_EQ(DriverObstacle(Waiting(Reason::kImagePullBackOff))->reason, Reason::kImagePullBackOff);
  EXPECT_EQ(DriverObstacle(Waiting(Reason::kContainerCreating)), std::nullopt);
}

TEST(DriverReady, RunningIsNotReady) {
  Pod pod = Running();
  EXPECT_TRUE(DriverIsReady(pod));
  pod.ready = false;
  EXPECT_FALSE(DriverIsReady(pod));
}

TEST(DriverTimeout, FiresAtTheLimitWithThePodsReason) {
  const auto after = [](const Pod& pod, int elapsed, int limit) {
    return TimedOut(pod, Stage::kDriverStart, kNow, absl::Seconds(limit), kNow + absl::Seconds(elapsed));
  };
  EXPECT_EQ(after(Pending(), 29, 30), std::nullopt);
  EXPECT_EQ(after(Pending(), 999, 0), std::nullopt);
  EXPECT_EQ(after(Pending(), 30, 30), (Cause{Reason::kTimedOut, "The driver did not start within 30s."}));
  EXPECT_EQ(after(Waiting(Reason::kErrImagePull), 30, 30)->reason, Reason::kErrImagePull);
  EXPECT_EQ(after(Waiting(Reason::kContainerCreating), 30, 30)->reason, Reason::kContainerCreating);
}

}  // namespace
}  // namespace spark_operator::observers
