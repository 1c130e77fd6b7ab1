#include "operator/controllers/cluster/cluster_controller.h"

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/controllers/framework/status_listeners.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

std::vector<kube::WatchSet::Source> MemberSources(ClusterContext& context) {
  std::vector<kube::WatchSet::Source> sources;
  sources.reserve(context.members.size() + 1);
  for (kube::Store& store : context.members) sources.push_back({&store});
  sources.push_back({&context.pods});
  return sources;
}

}  // namespace

ClusterController::ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options)
    : context_(client, options),
      loop_(executor, client,
            {.sources = {{&context_.clusters}},
             .kind = apis::ClusterNames().kind,
             .parallelism = kMinorParallelism,
             .reconcile = std::bind_front(&ClusterController::Reconcile, this),
             .forget = [this](const std::string& key) { context_.memories.erase(key); }}),
      members_(executor, client, MemberSources(context_), [this] {
        for (const std::string& key : std::exchange(awaiting_lists_, {})) loop_.Add(key, kube::Lane::kUrgent);
      }) {
  recorder().AddListener(LogChanges(apis::ClusterNames().kind));
  context_.clusters.cache().SetListener(std::bind_front(&ClusterController::OnCluster, this));
  for (kube::Store& store : context_.members)
    store.cache().SetListener(std::bind_front(&ClusterController::OnMember, this));
  context_.pods.cache().SetListener(std::bind_front(&ClusterController::OnPod, this));
}

void ClusterController::Watch(const kube::Namespaces& namespaces) {
  loop_.Watch(namespaces);
  kube::Namespaces kept = members_.watched();
  std::erase_if(kept, [&](const std::string& ns) { return !namespaces.contains(ns); });
  members_.Watch(kept);
}

Task<void> ClusterController::Lead() {
  members_.ListAgain();
  return loop_.Lead();
}

absl::Status ClusterController::Liveness() {
  RETURN_IF_ERROR(loop_.Liveness());
  return members_.Liveness();
}

Task<absl::StatusOr<absl::Time>> ClusterController::Reconcile(std::string key) {
  const auto cluster = std::static_pointer_cast<const ResourceView>(context_.clusters.cache().Get(key));
  if (!cluster || cluster->meta.deletion_time || cluster->IsIdleSentinel()) {
    context_.memories.erase(key);
    // The garbage collector takes the members, so we add no finalizer. Apache's operator did.
    const std::string finalizer(apis::ClusterNames().finalizer);
    if (cluster && cluster->meta.deletion_time && cluster->meta.HasFinalizer(finalizer)) {
      CO_RETURN_IF_ERROR((co_await context_.clusters.SetFinalizer(cluster, finalizer, false)).status());
    }
    co_return absl::InfiniteFuture();
  }
  WatchMembers(cluster->meta.ns);
  const absl::Status unwatched = members_.Listed(cluster->meta.ns);
  if (!unwatched.ok()) {
    awaiting_lists_.insert(key);
    // Only missing rights are worth a word. Whatever else fails says nothing of the cluster, which may be healthy.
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

void ClusterController::OnCluster(const kube::Object* before, const kube::Object* after) {
  // Here too, so that a standby has them.
  if (after != nullptr && !static_cast<const ResourceView*>(after)->IsIdleSentinel()) WatchMembers(after->meta.ns);
  loop_.Add((after != nullptr ? after : before)->meta.key(), kube::Lane::kUrgent);
}

void ClusterController::OnMember(const kube::Object* before, const kube::Object* after) {
  for (const kube::Object* object : {before, after}) {
    const auto* member = static_cast<const MemberView*>(object);
    if (member == nullptr || member->cluster_name.empty()) continue;
    loop_.Add(kube::Key(member->meta.ns, member->cluster_name), kube::Lane::kUrgent);
  }
}

// Only a pod that is stuck has an index key. Readiness comes through its set.
void ClusterController::OnPod(const kube::Object* before, const kube::Object* after) {
  for (const kube::Object* pod : {before, after}) {
    if (pod == nullptr || pod->index_keys.empty()) continue;
    for (const kube::ObjectPtr& set :
         context_.MembersOfKind(kube::kStatefulSets.kind).cache().Find(pod->index_keys[0])) {
      OnMember(nullptr, set.get());
    }
  }
}

}  // namespace spark_operator::controllers
