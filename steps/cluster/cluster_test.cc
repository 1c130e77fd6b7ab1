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
      [](kueue::Request request) { return absl::StrCat("workload ", kueue::NameOf(request)); },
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

ClusterSnapshot RunningCluster() {
  ClusterSnapshot in{.started = true, .launched = true, .master_ready = true, .has_pods = true};
  in.members = {{"Service a"}, {.id = "StatefulSet b", .goes_at_suspension = true}};
  Advance(in);
  return in;
}

// Stores the status that is decided, and returns its state and reason.
std::string Record(ClusterSnapshot& in) {
  in.status = std::get<cluster::RecordStatus>(DecideCluster(in)).status;
  return absl::StrCat(NameOf(in.status.current().state), " ", in.status.current().cause.reason);
}

void LoseStatefulSets(ClusterSnapshot& in) {
  in.members[1] = {"StatefulSet b", ClusterMember::State::kMissing};
  in.started = in.launched = in.master_ready = false;
}

TEST(Cluster, IsSuspendedBeforeItsPodsGoAndResumesAfter) {
  ClusterSnapshot in = RunningCluster();
  in.suspended = true;
  in.blocker = Refusal{{Reason::kInvalidSpec}, true};
  EXPECT_EQ(Record(in), "Suspended Suspended") << "whatever else is wrong with the spec";
  EXPECT_EQ(NextMove(in), "delete 1");
  in.blocker.reset();
  LoseStatefulSets(in);
  EXPECT_EQ(Advance(in), "(Suspended)");
  in.suspended = false;
  EXPECT_EQ(NextMove(in), "wait inf: Waiting for the pods of the last run to go.");
  in.has_pods = false;
  EXPECT_EQ(Record(in), "Submitted Resuming");
  EXPECT_EQ(NextMove(in), "create 1");
}

TEST(Cluster, ThatNeverStartedIsHeldInSubmitted) {
  ClusterSnapshot in{.suspended = true, .members = {{"Service a", ClusterMember::State::kMissing}}};
  EXPECT_EQ(Advance(in), "Submitted (Suspended)");
  in.kueue.workload.emplace();
  EXPECT_EQ(NextMove(in), "workload delete");
}

TEST(Cluster, GivesItsQuotaBackAfterItsPodsWhenEvicted) {
  ClusterSnapshot in = RunningCluster();
  in.kueue = {.wanted = {"q"},
              .workload = kueue::Workload{.quota_reserved = true, .admitted = true, .eviction = "preempted"},
              .pods_linger_until = in.now + absl::Seconds(9)};
  EXPECT_EQ(Record(in), "Suspended KueueEviction");
  EXPECT_EQ(NextMove(in), "delete 1");
  LoseStatefulSets(in);
  EXPECT_EQ(NextMove(in), "wait 9s: Waiting for the pods of the last run to go.");
  in.now += absl::Seconds(9);
  EXPECT_EQ(NextMove(in), "workload delete");
  in.suspended = true;
  EXPECT_EQ(Record(in), "Suspended Suspended");
}

TEST(Cluster, HoldsBackAnEditThatKueueHasNotAdmitted) {
  ClusterSnapshot in = RunningCluster();
  in.members[1].state = ClusterMember::State::kOutdated;
  in.kueue = {
      .wanted = {"q"},
      .workload = kueue::Workload{.labels = {"q"}, .quota_reserved = true, .admitted = true, .pods_ready = true},
      .has_placement = true};
  EXPECT_EQ(NextMove(in), "update 1");
  in.kueue.is_outdated = true;
  EXPECT_EQ(Advance(in), "(SpecChanged) !SpecChanged");
}

}  // namespace
}  // namespace spark_operator::steps
