#include "operator/controllers/cluster/desired_members.h"

#include "operator/apis/kueue.h"
#include "operator/pods/annotations.h"
#include "operator/spark/pod_additions.h"

namespace spark_operator::controllers {
namespace {

bool IsStatefulSet(const Json& object) { return Text(At(object, "kind")) == kube::kStatefulSets.kind; }
const std::string& RoleOf(const Json& object) { return Text(At(object, "metadata", "labels", apis::kRoleLabel)); }

}  // namespace

PodSets PodSetsOf(const apis::ClusterObjects& cluster) {
  PodSets sets;
  for (const Json& object : cluster.objects) {
    const int64_t count = Integer(At(object, "spec", "replicas")).value_or(0);
    if (IsStatefulSet(object) && count > 0) sets.Add(RoleOf(object), count, apis::SizedTemplate(object));
  }
  if (!cluster.autoscaled_set.empty()) sets.unsupported = apis::kVaryingWorkers;
  return sets;
}

DesiredObject DesiredMember(const apis::ClusterObjects& cluster, size_t index, const Json& placement) {
  Json object = cluster.objects[index];
  if (IsStatefulSet(object) && !placement.is_null()) {
    // After an edit that gives a label or an annotation another value, the pods keep the edit's.
    spark::AddToTemplate(At(placement, RoleOf(object)), object["spec"]["template"]).IgnoreError();
    object["metadata"]["annotations"][pods::kPlacementAnnotation] = Dump(placement);
  }
  const bool autoscaled = IsStatefulSet(object) && At(object, "metadata", "name") == cluster.autoscaled_set;
  return {std::move(object), {autoscaled, apis::kClusterLabel}};
}

}  // namespace spark_operator::controllers
