#include "operator/controllers/application/executor_requests.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/controllers/application/executors.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {
namespace {

Task<absl::Status> Resize(kube::Client* client, PodPtr pod) {
  const std::string path = kube::kPods.Path(pod->meta.ns, pod->meta.name);
  CO_ASSIGN_OR_RETURN(const Json live, co_await client->Get(path));
  const kube::ObjectMeta meta = kube::ReadMeta(live);
  if (meta.uid != pod->meta.uid) co_return absl::OkStatus();
  Json patch;
  for (Json& container : patch["spec"]["containers"] = At(live, "spec", "containers")) {
    if (IsSparksExecutor(container)) container["resources"]["limits"]["memory"] = pod->executor->wanted_memory_limit;
  }
  co_return (co_await client->Patch(path + "/resize", meta.version, std::move(patch))).status();
}

}  // namespace

Task<absl::Status> ResizeExecutors(kube::Client* client, kube::Store* pods, std::string application_key,
                                   AttemptMemory* memory) {
  absl::Status transient;
  for (const PodPtr& pod : ExecutorsOf(pods->cache(), application_key)) {
    if (pod->executor->wanted_memory_limit.empty() || memory->beyond_resize.contains(pod->meta.uid) ||
        pod->executor->application_uid != memory->application_uid) {
      continue;
    }
    const absl::Status result = co_await Resize(client, pod);
    // The change that we conflict with brings us back.
    if (result.ok() || kube::IsMissing(result) || kube::IsConflict(result)) continue;
    if (kube::IsTransient(result)) {
      transient.Update(result);
      continue;
    }
    memory->beyond_resize.insert(pod->meta.uid);
    LogAbout({kube::kPods.kind, pod->meta.ns, pod->meta.name, memory->attempt}, LogLevel::kWarning,
             "cannot apply spec.executor.memoryLimit", {{"error", result.message()}});
  }
  co_return transient;
}

Task<absl::Status> DeleteExecutors(kube::Store* pods, kube::ObjectMeta application) {
  for (const PodPtr& pod : ExecutorsOf(pods->cache(), application.key())) {
    // One that should be gone has a deletion that stopped halfway.
    if (pod->executor->application_uid != application.uid || (pod->meta.deletion_time && !pod->meta.IsGone())) continue;
    const absl::Status deleted = (co_await pods->Delete(pod)).status();
    if (!kube::IsConflict(deleted)) CO_RETURN_IF_ERROR(deleted);
  }
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
