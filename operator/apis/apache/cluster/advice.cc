#include "operator/apis/apache/cluster/advice.h"

#include "operator/apis/apache/advice.h"
#include "operator/apis/apache/cluster/spec.h"

namespace spark_operator::apis {
namespace {

// `path` is within an embedded object, which the spec has under `field`.
void NoEffectWithin(const Json& object, const std::string& field, const char* path, const char* why, Advice& advice) {
  const Json& value = AtPath(object, path);
  advice.NoEffect(!value.is_null() && value != -1, field + "." + path, why);
}

void AdviseOnRole(const ClusterRoleSpec& role, const std::string& field, Advice& advice) {
  constexpr const char* kNames = "; names follow the cluster's";
  NoEffectWithin(role.service.metadata, field + ".serviceMetadata", "name", kNames, advice);
  NoEffectWithin(role.stateful_set.metadata, field + ".statefulSetMetadata", "name", kNames, advice);
  constexpr std::pair<const char*, const char*> kOverridden[] = {
      {"replicas", "; use clusterTolerations.instanceConfig"},
      {"template.spec.schedulerName", "; use spark.kubernetes.scheduler.name"},
  };
  for (const auto& [path, why] : kOverridden)
    NoEffectWithin(role.stateful_set.spec, field + ".statefulSetSpec", path, why, advice);
}

}  // namespace

std::vector<std::string> AdviseOnCluster(const Json& json) {
  const ClusterSpec spec = DecodeClusterSpec(json);
  Advice advice(spec);
  AdviseOnRole(spec.master_spec, "masterSpec", advice);
  AdviseOnRole(spec.worker_spec, "workerSpec", advice);
  if (const WorkerCountsSpec& counts = spec.cluster_tolerations.instance_config;
      counts.min_workers >= counts.max_workers) {
    advice.NoEffect(!spec.worker_spec.autoscaler.spec.is_null(), "workerSpec.horizontalPodAutoscalerSpec",
                    " unless maxWorkers is above minWorkers");
  }
  return std::move(advice.lines);
}

}  // namespace spark_operator::apis
