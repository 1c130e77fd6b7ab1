#include "operator/controllers/cluster/cluster_reconcile.h"

#include <set>

#include "absl/strings/str_join.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/apis/apache/history.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/companions.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {
namespace {

class ClusterPass {
 public:
  ClusterPass(ClusterContext* context, ResourcePtr cluster)
      : context_(*context),
        cluster_(std::move(cluster)),
        memory_(context->memories[cluster_->meta.key()]),
        index_key_(MembersOfCluster(cluster_->meta.ns, AsLabelValue(cluster_->meta.name))) {
    if (memory_.uid != cluster_->meta.uid) memory_ = {.uid = cluster_->meta.uid};
  }

  Task<absl::StatusOr<absl::Time>> Run(absl::Status unwatched) {
    const kube::ObjectMeta& meta = cluster_->meta;
    const apis::ClusterSpec spec = apis::DecodeClusterSpec(cluster_->Spec());
    absl::StatusOr<apis::ClusterObjects> wanted =
        apis::BuildCluster({meta.ns, meta.name, context_.operator_name}, spec);
    if (!unwatched.ok()) {
      Refused("The cluster's objects cannot be watched", unwatched);
    } else if (!wanted.ok()) {
      snapshot_.refusal = {"InvalidSpec", std::string(wanted.status().message())};
      snapshot_.refusal_is_permanent = true;
    } else {
      co_await Converge(*std::move(wanted));
    }
    // After a conflict, so that status never claims an edit that has yet to be applied.
    if (again_after_ == absl::ZeroDuration()) co_return StatusTime();
    snapshot_.minimum_workers = apis::MinimumWorkers(spec);
    Observe();
    const auto encode = [this](const steps::Status& status, const Json& stored) {
      // Another operator's status looks like ours under a schema that prunes, where adding to it is never tried.
      const bool is_foreign = adopts_ && At(stored, "observedGeneration").is_null();
      return apis::EncodeClusterStatus(status, snapshot_.ready_workers, cluster_->meta.generation,
                                       is_foreign ? Json() : stored);
    };
    const absl::Status recorded =
        (co_await context_.recorder.Record(cluster_, steps::DecideCluster(snapshot_), encode)).status();
    if (kube::IsConflict(recorded)) co_return snapshot_.now;
    CO_RETURN_IF_ERROR(recorded);
    co_return snapshot_.now + again_after_;
  }

 private:
  Task<void> Converge(apis::ClusterObjects wanted) {
    std::set<std::string> ids;
    for (Json& object : wanted.objects) {
      kube::Store& store = context_.MembersOfKind(Text(At(object, "kind")));
      const std::string name = Text(At(object, "metadata", "name"));
      const std::string id = *ids.insert(IdOf(store, name)).first;
      const bool autoscaled = store.resource().kind == kube::kStatefulSets.kind && name == wanted.autoscaled_set;
      const WantedMember member(std::move(object), autoscaled);
      const absl::StatusOr<MemberPtr> live = co_await FindOrCreate(&store, &member, &memory_.members[id]);
      // The rest may depend on it: workers must not join a stranger's Service.
      if (!live.ok()) co_return Refused(id + " cannot be created", live.status());
      adopts_ = adopts_ || !(*live)->annotations.contains(kDigestAnnotation);
      Refused(id + " cannot be updated", co_await Update(&store, &member, *live, &memory_.members[id]));
      for (const std::string& warning : memory_.members[id].warnings)
        wanted.warnings.push_back(absl::StrCat(id, ": ", warning));
    }
    snapshot_.warnings = absl::StrJoin(wanted.warnings, "; ");
    for (const kube::Resource* optional : {&kube::kAutoscalers, &kube::kBudgets}) {
      kube::Store& store = context_.MembersOfKind(optional->kind);
      for (const MemberPtr& member : Owned(store)) {
        const std::string id = IdOf(store, member->meta.name);
        if (ids.contains(id) || member->meta.deletion_time) continue;
        Refused(id + " cannot be deleted", (co_await store.Delete(member)).status());
      }
    }
  }

  Task<absl::StatusOr<MemberPtr>> FindOrCreate(kube::Store* store, const WantedMember* wanted,
                                               ClusterMemory::Member* memory) {
    const kube::ObjectMeta meta = kube::ReadMeta(wanted->object());
    kube::ObjectPtr found = store->cache().Get(meta.key());
    if (!found) {
      Json object = wanted->object();
      object["metadata"]["ownerReferences"].push_back(
          kube::OwnerReference(context_.clusters.resource(), cluster_->meta));
      *memory = {};
      bool is_new = false;
      CO_ASSIGN_OR_RETURN(found, co_await store->FindOrCreate(std::move(object), &memory->warnings, &is_new));
      if (is_new) memory->fingerprint = wanted->Fingerprint(static_cast<const MemberView&>(*found));
    }
    const auto live = std::static_pointer_cast<const MemberView>(found);
    if (live->cluster_uid != cluster_->meta.uid || live->meta.deletion_time)
      co_return NameTaken(store->resource().kind, meta.name);
    co_return live;
  }

  Task<absl::Status> Update(kube::Store* store, const WantedMember* wanted, MemberPtr live,
                            ClusterMemory::Member* memory) {
    const std::string fingerprint = wanted->Fingerprint(*live);
    if (memory->fingerprint.empty() && wanted->SeemsToMatch(*live)) memory->fingerprint = fingerprint;
    if (memory->fingerprint == fingerprint) co_return absl::OkStatus();
    const bool is_repair = std::exchange(memory->digest, wanted->digest()) == wanted->digest();
    if (is_repair && !memory_.repairs.TryTake(StatusTime())) {
      again_after_ = std::min(again_after_, kRetryAfterRefusal);
      co_return memory->refusal;
    }
    memory->warnings.clear();
    const absl::StatusOr<kube::ObjectPtr> patched =
        co_await store->Patch(live, wanted->PatchFor(*live), "", &memory->warnings);
    if (patched.ok() && *patched) memory->fingerprint = wanted->Fingerprint(static_cast<const MemberView&>(**patched));
    const bool is_outdated = kube::IsConflict(patched.status());
    if (is_outdated) again_after_ = absl::ZeroDuration();
    co_return memory->refusal = is_outdated ? absl::OkStatus() : patched.status();
  }

  // The first refusal is the one that status shows.
  void Refused(std::string_view what, const absl::Status& error) {
    if (error.ok()) return;
    if (!kube::IsPermanent(error)) again_after_ = std::min(again_after_, kRetryAfterRefusal);
    if (snapshot_.refusal) return;
    snapshot_.refusal = {kube::ReasonForStatus(error), absl::StrCat(what, ": ", error.message())};
    snapshot_.refusal_is_permanent = kube::IsPermanent(error);
  }

  void Observe() {
    snapshot_.now = StatusTime();
    snapshot_.status = apis::DecodeRecord(cluster_->Status());
    const std::vector<MemberPtr> sets = Owned(context_.MembersOfKind(kube::kStatefulSets.kind));
    snapshot_.launched = sets.size() >= 2;
    for (const MemberPtr& set : sets) {
      const std::string& role = Lookup(set->labels, apis::kRoleLabel);
      if (role == "master") snapshot_.master_ready = set->ready_replicas > 0;
      if (role == "worker") snapshot_.ready_workers = set->ready_replicas;
    }
    if (const std::vector<kube::ObjectPtr> stuck = context_.pods.cache().Find(index_key_); !stuck.empty()) {
      snapshot_.pod_obstacle = static_cast<const MemberPodView&>(*stuck[0]).obstacle;
    }
  }

  std::vector<MemberPtr> Owned(const kube::Store& store) const {
    std::vector<MemberPtr> owned;
    for (const kube::ObjectPtr& object : store.cache().Find(index_key_)) {
      auto member = std::static_pointer_cast<const MemberView>(object);
      if (member->cluster_uid == cluster_->meta.uid) owned.push_back(std::move(member));
    }
    return owned;
  }

  static std::string IdOf(const kube::Store& store, std::string_view name) {
    return absl::StrCat(store.resource().kind, " ", name);
  }

  ClusterContext& context_;
  const ResourcePtr cluster_;
  ClusterMemory& memory_;
  const std::string index_key_;
  steps::ClusterSnapshot snapshot_;
  bool adopts_ = false;
  absl::Duration again_after_ = absl::InfiniteDuration();
};

}  // namespace

ClusterContext::ClusterContext(kube::Client* client, const ControllerOptions& options)
    : operator_name(options.operator_name),
      clusters(client, ResourceOf(apis::ClusterNames()), ResourceDecoder({apis::GlanceAtRecord}), options.selector),
      pods(client, kube::kPods, DecodeMemberPod, LabelSelector::Parse(apis::kClusterLabel).value(), UnreadPodFields()),
      recorder(apis::DecodeRecord, &clusters) {
  for (const kube::Resource& resource :
       {kube::kServices, kube::kNetworkPolicies, kube::kStatefulSets, kube::kAutoscalers, kube::kBudgets}) {
    members.emplace_back(client, resource, DecodeMember, LabelSelector::Parse(apis::kClusterLabel).value(),
                         /*unread=*/JsonFields());
  }
}

kube::Store& ClusterContext::MembersOfKind(std::string_view kind) {
  return *std::ranges::find(members, kind, [](const kube::Store& store) { return store.resource().kind; });
}

Task<absl::StatusOr<absl::Time>> ReconcileCluster(ClusterContext* context, ResourcePtr cluster,
                                                  absl::Status unwatched) {
  ClusterPass pass(context, std::move(cluster));
  co_return co_await pass.Run(std::move(unwatched));
}

}  // namespace spark_operator::controllers
