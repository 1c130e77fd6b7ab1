#include "steps/cluster/cluster.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "steps/events.h"

namespace spark_operator::steps {
namespace {

// Decides, checks that deciding again changes nothing, and returns the new states, the reason and the notices.
std::string Advance(ClusterSnapshot& in) {
  const Status before = std::exchange(in.status, DecideCluster(in));
  in.now += absl::Seconds(1);
  EXPECT_EQ(DecideCluster(in), in.status);
  std::string words;
  for (const Entry& entry : EntriesSince(before, in.status)) absl::StrAppend(&words, NameOf(entry.state), " ");
  absl::StrAppend(&words, "(", in.status.current().cause.reason, ")");
  for (const Notice& notice : ClusterNotices(before, in.status))
    absl::StrAppend(&words, notice.is_warning ? " !" : " +", notice.cause.reason);
  return words;
}

TEST(Cluster, IsHealthyOnlyWhileMasterAndEnoughWorkersAreReady) {
  ClusterSnapshot in{.minimum_workers = 2, .launched = true};
  EXPECT_EQ(Advance(in), "Submitted (MasterNotReady)");
  in.master_ready = true;
  in.ready_workers = 1;
  EXPECT_EQ(Advance(in), "(TooFewWorkers)");
  in.pod_obstacle = Cause{"Unschedulable"};
  EXPECT_EQ(Advance(in), "(Unschedulable) !Unschedulable");
  in.ready_workers = 2;
  EXPECT_EQ(Advance(in), "RunningHealthy () +RunningHealthy") << "a spare worker's trouble is not the cluster's";
  in.pod_obstacle.reset();
  in.master_ready = false;
  EXPECT_EQ(Advance(in), "Submitted (MasterNotReady) !Unhealthy");
}

TEST(Cluster, FailsOnceForAnInvalidSpecAndRecoversWithAnEdit) {
  ClusterSnapshot in{.refusal = Cause{"InvalidSpec", "spec.a"}, .refusal_is_permanent = true};
  EXPECT_EQ(Advance(in), "Submitted SchedulingFailure Failed (InvalidSpec) !Failed");
  in.refusal->message = "spec.b";
  EXPECT_EQ(Advance(in), "(InvalidSpec)");
  EXPECT_EQ(in.status.current().cause.message, "spec.b");
  in.refusal.reset();
  in.launched = in.master_ready = true;
  in.warnings = "spec.c";
  EXPECT_EQ(Advance(in), "RunningHealthy () +RunningHealthy !SpecWarning");
  in.refusal = Cause{"InvalidSpec"};
  EXPECT_EQ(Advance(in), "(InvalidSpec) !InvalidSpec") << "a bad edit does not fail what runs";
}

}  // namespace
}  // namespace spark_operator::steps
