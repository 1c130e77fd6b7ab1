#include "operator/controllers/release_finalizers.h"

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {
namespace {

constexpr const char* kUnlisted = "unlisted";

Task<absl::Status> ReleaseOne(kube::Client* client, kube::Resource resource, kube::ObjectMeta meta,
                              std::string finalizer) {
  constexpr int kMaxTries = 10;
  const std::string path = resource.Path(meta.ns, meta.name);
  absl::StatusOr<Json> result;
  for (int tries = 0; tries < kMaxTries && meta.HasFinalizer(finalizer); ++tries) {
    result = co_await client->Patch(path, meta.version, kube::FinalizerPatch(meta, finalizer, false));
    if (kube::IsConflict(result.status())) result = co_await client->Get(path);
    if (!result.ok())
      co_return kube::IsMissing(result.status()) ? absl::OkStatus() : Within(meta.key(), result.status());
    meta = kube::ReadMeta(*result);
  }
  co_return meta.HasFinalizer(finalizer) ? absl::AbortedError(meta.key() + " keeps changing") : absl::OkStatus();
}

Task<absl::StatusOr<int>> ReleaseAll(kube::Client* client, kube::Collection collection, std::string finalizer) {
  std::vector<kube::ObjectMeta> held;
  const std::function<void(const Json&)> keep = [&](const Json& item) {
    if (kube::ObjectMeta meta = kube::ReadMeta(item); meta.HasFinalizer(finalizer)) held.push_back(std::move(meta));
  };
  absl::Status listed = co_await client->ListAll(collection, keep);
  if (kube::HttpCode(listed) == 404) co_return 0;  // The CRD is gone already.
  if (kube::HttpCode(listed) == 403 && collection.resource.kind != "Pod") listed.SetPayload(kUnlisted, absl::Cord());
  CO_RETURN_IF_ERROR(listed);

  absl::Status first_error;
  for (const kube::ObjectMeta& meta : held)
    first_error.Update(co_await ReleaseOne(client, collection.resource, meta, finalizer));
  CO_RETURN_IF_ERROR(first_error);
  co_return static_cast<int>(held.size());
}

}  // namespace

bool IsBeyondRights(const absl::Status& error) { return error.GetPayload(kUnlisted).has_value(); }

Task<absl::StatusOr<int>> ReleaseFinalizers(kube::Client* client, apis::ApiNames names, ReleaseScope scope) {
  if (scope.pod_selector.empty()) scope.pod_selector = names.application_label;
  const kube::Collection drivers = {kube::kPods, scope.ns, scope.pod_selector};
  const kube::Collection applications = {ResourceOf(names), scope.ns, scope.resource_selector};
  const kube::Collection all_clusters = {ResourceOf(apis::ClusterNames()), scope.ns, scope.resource_selector};
  // The applications go first, so that whoever has no rights to an API leaves its drivers alone too.
  CO_ASSIGN_OR_RETURN(const int others, co_await ReleaseAll(client, applications, std::string(names.finalizer)));
  CO_ASSIGN_OR_RETURN(const int pods, co_await ReleaseAll(client, drivers, kOutcomeFinalizer));
  if (names.api_version != apis::ClusterNames().api_version) co_return pods + others;
  // Only Apache's operator puts one on clusters, and rules that give no rights to clusters are in use.
  const absl::StatusOr<int> clusters =
      co_await ReleaseAll(client, all_clusters, std::string(apis::ClusterNames().finalizer));
  if (!clusters.ok() && kube::HttpCode(clusters.status()) != 403) co_return clusters;
  co_return pods + others + clusters.value_or(0);
}

}  // namespace spark_operator::controllers
