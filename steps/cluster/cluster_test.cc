#include "steps/cluster/cluster.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "steps/events.h"
#include "steps/visit.h"

namespace spark_operator::steps {
namespace {

// Decides, checks that deciding again changes nothing, and returns the new states, the reason and the Events.
std::string Advance(ClusterSnapshot& in) {
  const Status before = std::exchange(in.status, std::get<cluster::RecordStatus>(DecideCluster(in)).status);
  in.now += absl::Seconds(1);
  EXPECT_EQ(std::get<cluster::RecordStatus>(DecideCluster(in)).status, in.status);
  std::string words;
  for (const Entry& entry : EntriesSince(before, in.status)) absl::StrAppend(&words, NameOf(entry.state), " ");
  absl::StrAppend(&words, "(", in.status.current().cause.reason, ")");
  for (const Event& event : ClusterEvents(before, in.status))
    absl::StrAppend(&words, event.type == Event::Type::kWarning ? " !" : " +", event.reason);
  return words;
}

TEST(Cluster, IsHealthyOnlyWhileMasterAndEnoughWorkersAreReady) {
  ClusterSnapshot in{.minimum_workers = 2, .launched = true};
  EXPECT_EQ(Advance(in), "Submitted (MasterNotReady)");
  in.master_ready = true;
  in.ready_workers = 1;
  EXPECT_EQ(Advance(in), "(TooFewWorkers)");
  in.pod_obstacle = Cause{Reason::kUnschedulable};
  EXPECT_EQ(Advance(in), "(Unschedulable) !Unschedulable");
  in.ready_workers = 2;
  EXPECT_EQ(Advance(in), "RunningHealthy () +RunningHealthy") << "a spare worker's trouble is not the cluster's";
  in.pod_obstacle.reset();
  in.master_ready = false;
  EXPECT_EQ(Advance(in), "Submitted (MasterNotReady) !Unhealthy");
}

TEST(Cluster, FailsOnceForAnInvalidSpecAndRecoversWithAnEdit) {
  ClusterSnapshot in{.blocker = Refusal{{Reason::kInvalidSpec, "spec.a"}, true}};
  EXPECT_EQ(Advance(in), "Submitted SchedulingFailure Failed (InvalidSpec) !Failed");
  in.blocker->cause.message = "spec.b";
  EXPECT_EQ(Advance(in), "(InvalidSpec)");
  EXPECT_EQ(in.status.current().cause.message, "spec.b");
  in.blocker.reset();
  in.launched = in.master_ready = true;
  in.warnings = {"spec.c"};
  EXPECT_EQ(Advance(in), "RunningHealthy () +RunningHealthy !SpecWarning");
  in.blocker = Refusal{{Reason::kInvalidSpec}, true};
  EXPECT_EQ(Advance(in), "(InvalidSpec) !InvalidSpec") << "a bad edit does not fail what runs";
}

std::string NextMove(const ClusterSnapshot& in) {
  return Visit(
      DecideCluster(in), [](cluster::CreateMember member) { return absl::StrCat("create ", member.index); },
      [](cluster::UpdateMember member) { return absl::StrCat(member.is_repair ? "repair " : "update ", member.index); },
      [](cluster::DeleteMember member) { return absl::StrCat("delete ", member.index); },
      [](cluster::RemoveFinalizer) -> std::string { return "-finalizer"; },
      [](cluster::LeaveToGarbageCollector) -> std::string { return "nothing"; },
      [&](const cluster::RecordStatus& record) {
        const std::optional<Waiting>& waiting = record.status.waiting;
        return absl::StrCat("wait ", record.wake_at - in.now, waiting ? ": " + waiting->cause.message : "");
      });
}

TEST(Cluster, ConvergesItsMembersInOrder) {
  using enum ClusterMember::State;
  using enum ClusterMember::Tried;
  const Refusal full = {{Reason::kExceededQuota, "full"}, false, absl::UnixEpoch() + absl::Seconds(2)};
  const Refusal invalid = {{Reason::Named("Invalid"), "bad"}, true};
  const auto with = [](std::vector<ClusterMember> members, bool may_repair = true) {
    return ClusterSnapshot{.members = std::move(members), .may_repair = may_repair, .launched = true};
  };
  const struct {
    const char* name;
    ClusterSnapshot in;
    const char* want;
  } cases[] = {
      {"settled", with({{"a", kCurrent}}), "wait inf"},
      {"the first that is missing", with({{"a", kCurrent}, {"b", kMissing}, {"c", kMissing}}), "create 1"},
      {"a failed creation holds up the rest", with({{"a", kMissing, kCreation, full}, {"b", kMissing}}),
       "wait 2s: a cannot be created: full"},
      {"one that was found instead is updated", with({{"a", kOutdated, kCreation}}), "update 0"},
      {"a failed update holds up nothing", with({{"a", kDrifted, kChange, invalid}, {"b", kMissing}}), "create 1"},
      {"no retry before the pause is over", with({{"a", kMissing, kNothing, full}}),
       "wait 2s: a cannot be created: full"},
      {"the first refusal shows", with({{"a", kDrifted, kChange, invalid}, {"b", kUnwanted, kChange, full}}),
       "wait 2s: a cannot be updated: bad"},
      {"drift", with({{"a", kDrifted}}), "repair 0"},
      {"too much drift", with({{"a", kDrifted}}, false), "wait 2s"},
      {"an edit is never held back", with({{"a", kOutdated}}, false), "update 0"},
      {"no longer wanted", with({{"a", kCurrent}, {"b", kUnwanted}}), "delete 1"},
      {"an invalid spec touches nothing",
       {.blocker = invalid, .members = {{"a", kMissing}}, .launched = true},
       "wait inf: bad"},
      {"deleted", {.deleting = true, .members = {{"a", kMissing}}}, "nothing"},
      {"deleted, with another operator's finalizer", {.deleting = true, .has_finalizer = true}, "-finalizer"},
  };
  for (const auto& c : cases) EXPECT_EQ(NextMove(c.in), c.want) << c.name;
}

}  // namespace
}  // namespace spark_operator::steps
