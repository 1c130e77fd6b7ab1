#include "operator/controllers/cluster/cluster_reconcile.h"

#include "observers/driver_start.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/apis/apache/history.h"
#include "operator/base/names.h"
#include "operator/controllers/cluster/desired_members.h"
#include "operator/controllers/framework/ensure_owned.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"
#include "steps/cluster/cluster.h"

namespace spark_operator::controllers {
namespace {

using MemberState = steps::ClusterMember::State;
using Tried = steps::ClusterMember::Tried;
// When to run again, or nothing if there is more to decide.
using Outcome = absl::StatusOr<std::optional<absl::Time>>;

// A pod that outstays its grace period by this much, as on a lost node, no longer holds Kueue's quota.
constexpr absl::Duration kQuotaHeldFor = absl::Minutes(5);

std::shared_ptr<const ClusterPodView> DecodeClusterPod(const Json& object, const ClusterPodView* /*previous*/) {
  auto view = std::make_shared<ClusterPodView>();
  view->meta = kube::ReadMeta(object);
  if (!view->meta.deletion_time)
    view->obstacle = observers::Obstacle(pods::ReadPod(view->meta, object, nullptr), "Pod " + view->meta.name);
  const Json& labels = At(object, "metadata", "labels");
  if (const Json& role = At(labels, apis::kRoleLabel); role == "master" || role == "worker")
    view->index_keys = {kube::Key(view->meta.ns, Text(At(labels, apis::kClusterLabel)))};
  return view;
}

class ClusterReconcile {
 public:
  ClusterReconcile(ClusterContext* context, ResourcePtr cluster, const absl::Status& unwatched)
      : context_(*context),
        cluster_(std::move(cluster)),
        memory_(context->memories[cluster_->meta.key()]),
        index_key_(kube::Key(cluster_->meta.ns, AsLabelValue(cluster_->meta.name))) {
    if (memory_.uid != cluster_->meta.uid) memory_ = {.uid = cluster_->meta.uid};
    snapshot_.status = apis::DecodeRecord(cluster_->Status());
    snapshot_.deleting = cluster_->meta.deletion_time.has_value();
    snapshot_.has_finalizer = cluster_->meta.HasFinalizer(apis::ClusterNames().finalizer);
    LoadSpec(unwatched);
  }

  Task<absl::StatusOr<absl::Time>> Run() {
    for (int round = 0; round < kMaxRounds; ++round) {
      Observe();
      steps::cluster::Decision decision = steps::DecideCluster(snapshot_);
      const Outcome outcome = co_await std::visit([this](auto& each) { return Perform(std::move(each)); }, decision);
      // Status is left alone after a conflict, so that it never claims an edit that has yet to be applied.
      if (kube::IsConflict(outcome.status())) co_return snapshot_.now;
      CO_RETURN_IF_ERROR(outcome.status());
      if (outcome->has_value()) co_return **outcome;
    }
    co_return KeepsChanging("the cluster's objects");
  }

 private:
  struct Member {
    kube::Store<OwnedView>* store;
    std::string name;
    std::optional<DesiredObject> desired;  // Unset for one that the spec does not ask for.
    OwnedPtr live;                         // Null unless the cluster owns it.
    Tried tried = Tried::kNothing;

    std::string id() const { return absl::StrCat(store->resource().kind, " ", name); }
    bool outlasts_suspension() const {
      return store->resource().kind == kube::kServices.kind || store->resource().kind == kube::kNetworkPolicies.kind;
    }
  };

  void LoadSpec(const absl::Status& unwatched) {
    const kube::ObjectMeta& meta = cluster_->meta;
    const apis::ClusterSpec spec = apis::DecodeClusterSpec(cluster_->Spec());
    snapshot_.suspended = spec.suspend;
    snapshot_.minimum_workers = apis::MinimumWorkers(spec);
    if (!unwatched.ok()) {
      snapshot_.blocker = RefusalOf(Within("The cluster's objects cannot be watched", unwatched));
      return;
    }
    auto wanted = apis::BuildCluster({meta.ns, meta.name, context_.options.operator_name}, spec);
    if (wanted.ok()) {
      LoadMembers(*std::move(wanted), spec);
    } else {
      snapshot_.blocker = {{steps::Reason::kInvalidSpec, std::string(wanted.status().message())}, true};
    }
    // Only these two kinds come and go with the spec. A suspension must find the StatefulSets whatever the spec says.
    if (snapshot_.blocker) AddUnwanted(kube::kStatefulSets);
    AddUnwanted(kube::kAutoscalers);
    AddUnwanted(kube::kBudgets);
  }

  void LoadMembers(apis::ClusterObjects wanted, const apis::ClusterSpec& spec) {
    const kube::ObjectMeta& meta = cluster_->meta;
    wanted_ = std::move(wanted);
    snapshot_.warnings = wanted_.warnings;
    if (std::string warning = context_.workloads.WarningIfDisabled(*cluster_); !warning.empty())
      snapshot_.warnings.push_back(std::move(warning));
    if (context_.workloads.Queues(*cluster_) || context_.workloads.Of(*cluster_)) pod_sets_ = PodSetsOf(wanted_);
    for (size_t i = 0; i < wanted_.objects.size(); ++i) {
      kube::Store<OwnedView>& store = context_.MembersOfKind(Text(At(wanted_.objects[i], "kind")));
      const std::string name = Text(At(wanted_.objects[i], "metadata", "name"));
      const OwnedPtr live = store.Get(kube::Key(meta.ns, name));
      if (live && store.resource().kind == kube::kStatefulSets.kind) KeepFormat1(*live, spec, i);
      members_.push_back({&store, name, DesiredMember(wanted_, i, placement_)});
    }
  }

  // An upgrade must restart no pod, so a StatefulSet that is as format 1 made it counts as current.
  void KeepFormat1(const OwnedView& set, const apis::ClusterSpec& spec, size_t index) {
    if (set.annotations.contains(pods::kGenerationAnnotation)) return;
    const auto earlier =
        apis::BuildCluster({set.meta.ns, cluster_->meta.name, context_.options.operator_name, true}, spec);
    if (!earlier.ok() || earlier->objects[index] == wanted_.objects[index]) return;
    if (!Lookup(set.annotations, pods::kDigestAnnotation).ends_with(DesiredMember(*earlier, index, nullptr).digest()))
      return;
    wanted_.objects[index] = earlier->objects[index];
    snapshot_.warnings.push_back(
        absl::StrCat("StatefulSet ", set.meta.name,
                     ": gets its template's terminationGracePeriodSeconds and dnsConfig with its next change"));
  }

  void AddUnwanted(const kube::Resource& kind) {
    kube::Store<OwnedView>& store = context_.MembersOfKind(kind.kind);
    for (const OwnedPtr& owned : Owned(store)) {
      const auto is_it = [&](const Member& each) { return each.store == &store && each.name == owned->meta.name; };
      if (std::ranges::none_of(members_, is_it)) members_.push_back({&store, owned->meta.name});
    }
  }

  Workloads::Subject WorkloadSubject() const {
    return {.owner = cluster_, .pod_sets = pod_sets_, .has_started = snapshot_.started, .memory = &memory_.workload};
  }

  // StatefulSets that exist keep the placement that they were admitted with.
  void ObserveKueue(const std::vector<OwnedPtr>& sets) {
    snapshot_.kueue = context_.workloads.Observe(WorkloadSubject());
    Json placement = snapshot_.kueue.has_placement ? memory_.workload.placement : Json();
    for (const OwnedPtr& set : sets) {
      if (const std::string& stored = Lookup(set->annotations, pods::kPlacementAnnotation); !stored.empty())
        placement = ParseJson(stored).value_or(Json());
    }
    snapshot_.kueue.has_placement = !placement.is_null();
    if (placement == placement_) return;
    placement_ = std::move(placement);
    for (size_t i = 0; i < wanted_.objects.size(); ++i) members_[i].desired = DesiredMember(wanted_, i, placement_);
  }

  void ObservePods() {
    const auto pods = context_.pods.Find(index_key_);
    const absl::Time entered = snapshot_.status.history.empty() ? snapshot_.now : snapshot_.status.current().at;
    snapshot_.has_pods = !pods.empty();
    snapshot_.pod_obstacle.reset();
    for (const auto& pod : pods) {
      if (!snapshot_.pod_obstacle) snapshot_.pod_obstacle = pod->obstacle;
      absl::Time& until = snapshot_.kueue.pods_linger_until;
      until = std::max(until, pod->meta.deletion_time.value_or(entered) + kQuotaHeldFor);
    }
  }

  void Observe() {
    snapshot_.now = context_.options.clock.Now();
    snapshot_.may_repair = memory_.repairs.HasToken(SteadyNow());
    const std::vector<OwnedPtr> sets = Owned(context_.MembersOfKind(kube::kStatefulSets.kind));
    snapshot_.started = !sets.empty();
    snapshot_.launched = sets.size() >= 2;
    ObserveKueue(sets);
    ObservePods();
    snapshot_.members.clear();
    for (Member& member : members_) {
      member.live = member.store->Get(kube::Key(cluster_->meta.ns, member.name));
      if (member.live && (member.live->owner_uid != cluster_->meta.uid || member.live->meta.deletion_time))
        member.live = nullptr;
      ClusterMemory::Member& memory = memory_.members[member.id()];
      snapshot_.members.push_back({member.id(), StateOf(member, memory), member.tried,
                                   memory.refusal.Last(cluster_->meta.generation), memory.warnings,
                                   member.live && !member.outlasts_suspension()});
      if (member.desired && member.live && !member.live->annotations.contains(pods::kDigestAnnotation)) adopts_ = true;
    }
    for (const OwnedPtr& set : sets) {
      const std::string& role = Lookup(set->labels, apis::kRoleLabel);
      if (role == "master") snapshot_.master_ready = set->ready_replicas > 0;
      if (role == "worker") snapshot_.ready_workers = set->ready_replicas;
    }
  }

  // A new process has no fingerprints, and takes them from the objects that seem to match.
  static MemberState StateOf(const Member& member, ClusterMemory::Member& memory) {
    if (!member.desired) return member.live ? MemberState::kUnwanted : MemberState::kCurrent;
    if (!member.live) return MemberState::kMissing;
    const std::string fingerprint = member.desired->Fingerprint(*member.live);
    if (memory.fingerprint.empty() && member.desired->SeemsToMatch(*member.live)) memory.fingerprint = fingerprint;
    if (memory.fingerprint == fingerprint) return MemberState::kCurrent;
    return memory.digest == member.desired->digest() ? MemberState::kDrifted : MemberState::kOutdated;
  }

  std::vector<OwnedPtr> Owned(const kube::Store<OwnedView>& store) const {
    std::vector<OwnedPtr> owned = store.Find(index_key_);
    std::erase_if(owned, [&](const OwnedPtr& each) { return each->owner_uid != cluster_->meta.uid; });
    return owned;
  }

  Task<Outcome> Perform(steps::cluster::CreateMember request) {
    Member& member = members_[request.index];
    ClusterMemory::Member& memory = memory_.members[member.id()];
    memory = {.refusal = memory.refusal};
    if (!snapshot_.started && !member.outlasts_suspension()) context_.workloads.WarnIfDisabled(*cluster_);
    const Owner owner = {context_.clusters.resource(), cluster_->meta};
    const EnsureOptions options = {.warnings = &memory.warnings};
    Json object = member.desired->object();
    object["metadata"]["annotations"][pods::kGenerationAnnotation] = absl::StrCat(cluster_->meta.generation);
    const auto ensured = co_await EnsureOwned(member.store, owner, std::move(object), options);
    if (ensured.ok() && ensured->was_created) memory.fingerprint = member.desired->Fingerprint(*ensured->object);
    co_return Note(member, Tried::kCreation, ensured.status());
  }

  Task<Outcome> Perform(steps::cluster::UpdateMember request) {
    Member& member = members_[request.index];
    ClusterMemory::Member& memory = memory_.members[member.id()];
    if (request.is_repair) memory_.repairs.Reserve(SteadyNow());
    memory.digest = member.desired->digest();
    memory.warnings.clear();
    const absl::StatusOr<OwnedPtr> patched =
        co_await member.store->Patch(member.live, member.desired->PatchFor(*member.live), "", &memory.warnings);
    if (patched.ok() && *patched) memory.fingerprint = member.desired->Fingerprint(**patched);
    co_return Note(member, Tried::kChange, patched.status());
  }

  Task<Outcome> Perform(steps::cluster::DeleteMember request) {
    Member& member = members_[request.index];
    co_return Note(member, Tried::kChange, (co_await member.store->Delete(member.live)).status());
  }

  Task<Outcome> Perform(steps::kueue::Request request) {
    co_await context_.workloads.Perform(request, WorkloadSubject());
    co_return std::nullopt;
  }

  Task<Outcome> Perform(steps::cluster::RemoveFinalizer) {
    const std::string_view finalizer = apis::ClusterNames().finalizer;
    CO_RETURN_IF_ERROR((co_await context_.clusters.SetFinalizer(cluster_, finalizer, false)).status());
    co_return absl::InfiniteFuture();
  }

  static Task<Outcome> Perform(steps::cluster::LeaveToGarbageCollector) { co_return absl::InfiniteFuture(); }

  Task<Outcome> Perform(steps::cluster::RecordStatus request) {
    const HistoryRecorder::Encoder encode = [this](const steps::Status& status, const Json& stored) {
      // Another operator's status looks like a pruned one of ours, to which the encoder would add nothing.
      const bool is_foreign = adopts_ && At(stored, "observedGeneration").is_null();
      return apis::EncodeClusterStatus(status, snapshot_.ready_workers, cluster_->meta.generation,
                                       is_foreign ? Json() : stored);
    };
    CO_RETURN_IF_ERROR((co_await context_.recorder.Record(cluster_, std::move(request.status), encode)).status());
    co_return request.wake_at;
  }

  // Keeps a request's result for the next snapshot. Only a conflict on a change ends the reconcile.
  Outcome Note(Member& member, Tried tried, const absl::Status& result) {
    member.tried = tried;
    if (tried == Tried::kChange && kube::IsConflict(result)) return result;
    memory_.members[member.id()].refusal.Note(result, cluster_->meta.generation, context_.options.clock.Now());
    return std::nullopt;
  }

  ClusterContext& context_;
  const ResourcePtr cluster_;
  ClusterMemory& memory_;
  const std::string index_key_;
  apis::ClusterObjects wanted_;
  std::optional<PodSets> pod_sets_;
  Json placement_;               // That `members_` were built with.
  std::vector<Member> members_;  // In the order of the snapshot's, which begins with that of `wanted_`.
  steps::ClusterSnapshot snapshot_;
  bool adopts_ = false;  // A member was made by another operator.
};

}  // namespace

ClusterContext::ClusterContext(const Executor& executor, kube::Client* client, const ControllerOptions& options,
                               std::function<void(const std::string& key)> wake)
    : options(options),
      clusters(client, kube::ResourceOf(apis::ClusterNames()),
               {.summarize = apis::SummarizeRecord, .clock = options.clock}, options.selector),
      pods(client, kube::kPods, DecodeClusterPod, LabelSelector::Parse(apis::kClusterLabel).value(),
           pods::UnreadPodFields()),
      recorder(apis::DecodeRecord, &clusters),
      workloads(executor, client, &apis::ClusterNames(), options, std::move(wake)) {
  for (const kube::Resource& resource :
       {kube::kServices, kube::kNetworkPolicies, kube::kStatefulSets, kube::kAutoscalers, kube::kBudgets}) {
    members.emplace_back(client, resource, std::bind_front(DecodeOwned, clusters.resource(), apis::kClusterLabel),
                         LabelSelector::Parse(apis::kClusterLabel).value(), /*unread=*/JsonFields());
  }
}

kube::Store<OwnedView>& ClusterContext::MembersOfKind(std::string_view kind) {
  return *std::ranges::find(members, kind, [](const kube::Store<OwnedView>& store) { return store.resource().kind; });
}

Task<absl::StatusOr<absl::Time>> ReconcileCluster(ClusterContext* context, ResourcePtr cluster,
                                                  absl::Status unwatched) {
  ClusterReconcile reconcile(context, std::move(cluster), unwatched);
  co_return co_await reconcile.Run();
}

}  // namespace spark_operator::controllers
