#include "operator/controllers/kueue/priority.h"

#include <nlohmann/json.hpp>

#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/controllers/kueue/workload_view.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

constexpr kube::Resource kWorkloadClasses = {kWorkloads.api_version, "WorkloadPriorityClass",
                                             "workloadpriorityclasses"};
constexpr kube::Resource kPodClasses = {"scheduling.k8s.io/v1", "PriorityClass", "priorityclasses"};

Json PriorityFields(const kube::Resource& kind, const Json& found) {
  Json fields = {{"priority", At(found, "value")}, {"priorityClassRef", nullptr}};
  if (found.is_null()) return fields;
  fields["priorityClassRef"] = {{"group", kind.api_version.substr(0, kind.api_version.find('/'))},
                                {"kind", kind.kind},
                                {"name", At(found, "metadata", "name")}};
  return fields;
}

Task<absl::StatusOr<Json>> ReadClass(kube::Client* client, kube::Resource kind, std::string name) {
  if (!IsDnsSubdomain(name)) co_return kube::ApiError(422, absl::StrCat(name, " cannot be the name of a ", kind.kind));
  co_return co_await client->Get(kind.Path("", std::move(name)));
}

// Of several defaults, Kubernetes takes the lowest.
Task<absl::StatusOr<Json>> ReadDefaultClass(kube::Client* client) {
  Json lowest;
  const auto consider = [&](const Json& each) {
    if (IsTrue(At(each, "globalDefault")) && (lowest.is_null() || At(each, "value") < At(lowest, "value")))
      lowest = each;
  };
  const kube::Collection classes = {kPodClasses};
  CO_RETURN_IF_ERROR(co_await client->ListAll(classes, consider));
  co_return lowest;
}

}  // namespace

Task<absl::StatusOr<Json>> ReadPriority(kube::Client* client, std::string workload_class, std::string pod_class) {
  if (!workload_class.empty()) {
    CO_ASSIGN_OR_RETURN(const Json found, co_await ReadClass(client, kWorkloadClasses, workload_class));
    co_return PriorityFields(kWorkloadClasses, found);
  }
  auto request = pod_class.empty() ? ReadDefaultClass(client) : ReadClass(client, kPodClasses, pod_class);
  const absl::StatusOr<Json> found = co_await std::move(request);
  // An operator that is confined to namespaces may not read PriorityClasses, and must still be able to queue.
  if (!found.ok() && kube::HttpCode(found.status()) != 403) co_return found.status();
  co_return PriorityFields(kPodClasses, found.value_or(Json()));
}

}  // namespace spark_operator::controllers
