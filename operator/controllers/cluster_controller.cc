#include "operator/controllers/cluster_controller.h"

#include "absl/time/clock.h"
#include "operator/apis/apache/cluster.h"
#include "operator/base/status.h"
#include "operator/controllers/cluster_member.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

constexpr int kParallelism = 8;
constexpr absl::Duration kWhileListing = absl::Seconds(1);  // A list that fails tells nobody.

}  // namespace

ClusterController::ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options)
    : executor_(executor),
      client_(client),
      all_namespaces_(options.namespaces.front().empty()),
      context_(client, options),
      dispatcher_(executor, kParallelism, std::bind_front(&ClusterController::Reconcile, this)) {
  kube::Store& clusters = context_.clusters;
  for (const std::string& ns : options.namespaces) {
    reflectors_.emplace_back(client, clusters.In(ns), clusters.decoder(), &clusters.cache(), [] {});
  }
  clusters.cache().SetListener([this](const kube::Object* before, const kube::Object* after) {
    dispatcher_.Add((after != nullptr ? after : before)->meta.key(), kube::Lane::kUrgent);
  });
  for (kube::Store& store : context_.members)
    store.cache().SetListener(std::bind_front(&ClusterController::OnMember, this));
  context_.pods.cache().SetListener(std::bind_front(&ClusterController::OnPod, this));
}

Task<void> ClusterController::Run() {
  for (kube::Reflector& reflector : reflectors_) Spawn(executor_, reflector.Run());
  co_await dispatcher_.Run();
}

Task<absl::StatusOr<absl::Time>> ClusterController::Reconcile(std::string key) {
  const auto cluster = std::static_pointer_cast<const ResourceView>(context_.clusters.cache().Get(key));
  if (!cluster || cluster->meta.deletion_time || (cluster->is_sentinel && cluster->status.empty())) {
    context_.memories.erase(key);
    // The garbage collector takes the members, so we add no finalizer. Apache's operator did.
    const std::string finalizer(apis::ClusterNames().finalizer);
    if (cluster && cluster->meta.deletion_time && cluster->meta.HasFinalizer(finalizer)) {
      CO_RETURN_IF_ERROR((co_await context_.clusters.SetFinalizer(cluster, finalizer, false)).status());
    }
    co_return absl::InfiniteFuture();
  }
  absl::Status unwatched;
  for (const kube::Reflector& reflector : WatchMembers(all_namespaces_ ? "" : cluster->meta.ns)) {
    if (reflector.synced()) continue;
    awaiting_lists_.insert(key);
    // Only missing rights are worth a word. Whatever else fails says nothing of the cluster, which may be healthy.
    if (kube::HttpCode(reflector.problem()) != 403) co_return absl::Now() + kWhileListing;
    unwatched.Update(reflector.problem());
  }
  co_return co_await ReconcileCluster(&context_, cluster, unwatched);
}

const std::list<kube::Reflector>& ClusterController::WatchMembers(const std::string& ns) {
  std::list<kube::Reflector>& reflectors = member_reflectors_[ns];
  if (!reflectors.empty()) return reflectors;
  const auto on_list = [this] {
    for (const std::string& key : std::exchange(awaiting_lists_, {})) dispatcher_.Add(key, kube::Lane::kUrgent);
  };
  const auto watch = [&](kube::Store& store) {
    Spawn(executor_, reflectors.emplace_back(client_, store.In(ns), store.decoder(), &store.cache(), on_list).Run());
  };
  for (kube::Store& store : context_.members) watch(store);
  watch(context_.pods);
  return reflectors;
}

void ClusterController::OnMember(const kube::Object* before, const kube::Object* after) {
  for (const kube::Object* object : {before, after}) {
    const auto* member = static_cast<const MemberView*>(object);
    if (member == nullptr || member->cluster_name.empty()) continue;
    dispatcher_.Add(kube::Key(member->meta.ns, member->cluster_name), kube::Lane::kUrgent);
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
