#include "operator/controllers/cluster/cluster_controller.h"

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/status_log.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

std::vector<kube::WatchSet::Source> MemberSources(ClusterContext& context) {
  std::vector<kube::WatchSet::Source> sources;
  sources.reserve(context.members.size() + 1);
  for (kube::Store<OwnedView>& store : context.members) sources.push_back({store.source()});
  sources.push_back({context.pods.source()});
  return sources;
}

}  // namespace

ClusterController::ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options)
    : context_(executor, client, options, [this](const std::string& key) { loop_.Add(key, kube::Lane::kUrgent); }),
      loop_(executor, client,
            {.resources = &context_.clusters,
             .kind = apis::ClusterNames().kind,
             .parallelism = kMinorParallelism,
             .reconcile = std::bind_front(&ClusterController::Reconcile, this),
             .forget = [this](const std::string& key) { context_.memories.erase(key); },
             .clock = options.clock,
             .events = options.events}),
      members_(executor, client, MemberSources(context_), [this] {
        for (const std::string& key : std::exchange(awaiting_lists_, {})) loop_.Add(key, kube::Lane::kUrgent);
      }) {
  recorder().AddListener(LogChanges(apis::ClusterNames().kind));
  context_.clusters.SetListener(std::bind_front(&ClusterController::OnCluster, this));
  for (kube::Store<OwnedView>& store : context_.members)
    store.SetListener(std::bind_front(&ClusterController::OnMember, this));
  context_.pods.SetListener(std::bind_front(&ClusterController::OnPod, this));
}

void ClusterController::Watch(const kube::Namespaces& namespaces) {
  context_.workloads.Watch(namespaces);
  loop_.Watch(namespaces);
  kube::Namespaces kept = members_.watched();
  std::erase_if(kept, [&](const std::string& ns) { return !namespaces.contains(ns); });
  members_.Watch(kept);
}

Task<void> ClusterController::Lead() {
  members_.ListAgain();
  context_.workloads.ListAgain();
  return loop_.Lead();
}

absl::Status ClusterController::Liveness() {
  RETURN_IF_ERROR(loop_.Liveness());
  RETURN_IF_ERROR(context_.workloads.Liveness());
  return members_.Liveness();
}

Task<absl::StatusOr<absl::Time>> ClusterController::Reconcile(std::string key) {
  const ResourcePtr cluster = context_.clusters.Get(key);
  if (!cluster || cluster->IsIdleSentinel()) {
    context_.memories.erase(key);
    co_return absl::InfiniteFuture();
  }
  // A deletion does not depend on the members, so it need not wait for their lists.
  if (cluster->meta.deletion_time) co_return co_await ReconcileCluster(&context_, cluster, absl::OkStatus());
  WatchMembers(cluster->meta.ns);
  if (context_.workloads.AwaitsList(*cluster)) co_return absl::InfiniteFuture();
  const absl::Status unwatched = members_.Listed(cluster->meta.ns);
  if (!unwatched.ok()) {
    awaiting_lists_.insert(key);
    // Only missing rights go into status. Any other failure says nothing of the cluster, which may be healthy.
    if (kube::HttpCode(unwatched) != 403) co_return absl::InfiniteFuture();
  }
  co_return co_await ReconcileCluster(&context_, cluster, unwatched);
}

void ClusterController::WatchMembers(const std::string& ns) {
  if (members_.Covers(ns) || !loop_.Covers(ns)) return;
  kube::Namespaces wanted = members_.watched();
  wanted.insert(loop_.Covers("") ? "" : ns);
  members_.Watch(wanted);
}

void ClusterController::OnCluster(const ResourceView* before, const ResourceView* after) {
  // A standby reconciles nothing, so it starts the members' watches here.
  if (after != nullptr && !after->IsIdleSentinel()) WatchMembers(after->meta.ns);
  loop_.Add((after != nullptr ? after : before)->meta.key(), kube::Lane::kUrgent);
}

void ClusterController::OnMember(const OwnedView* before, const OwnedView* after) {
  for (const OwnedView* member : {before, after}) {
    if (member == nullptr || member->owner_name.empty()) continue;
    loop_.Add(kube::Key(member->meta.ns, member->owner_name), kube::Lane::kUrgent);
  }
}

// Only pods that cannot start, or that go, matter. Readiness comes through their StatefulSet.
void ClusterController::OnPod(const ClusterPodView* before, const ClusterPodView* after) {
  for (const ClusterPodView* pod : {before, after}) {
    if (pod == nullptr || pod->index_keys.empty() || (after != nullptr && !pod->obstacle)) continue;
    if (const ResourcePtr cluster = context_.clusters.GetByLabel(pod->index_keys[0]))
      loop_.Add(cluster->meta.key(), kube::Lane::kUrgent);
  }
}

}  // namespace spark_operator::controllers
