// From a SparkCluster's spec to all of its objects.

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "operator/apis/apache/cluster/cluster_role.h"
#include "operator/apis/apache/object_parts.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis {
namespace {

using spark::Fields;

constexpr std::string_view kCountsField = "spec.clusterTolerations.instanceConfig.";

struct Workers {
  int64_t initial = 0;
  int64_t minimum = 0;
  int64_t maximum = 0;

  bool autoscaled() const { return minimum < maximum; }
};

absl::StatusOr<int64_t> WorkerCount(std::optional<int64_t> given, const char* key) {
  const int64_t count = given.value_or(0);
  if (count < 0 || count > INT32_MAX) return Invalid(kCountsField, key, ": must be from 0 to ", INT32_MAX);
  return count;
}

absl::StatusOr<Workers> WorkersOf(const WorkerCountsSpec& counts, std::vector<std::string>& warnings) {
  Workers workers;
  ASSIGN_OR_RETURN(workers.initial, WorkerCount(counts.init_workers, "initWorkers"));
  ASSIGN_OR_RETURN(workers.minimum, WorkerCount(counts.min_workers, "minWorkers"));
  ASSIGN_OR_RETURN(workers.maximum, WorkerCount(counts.max_workers, "maxWorkers"));
  if (workers.maximum < workers.minimum)
    warnings.push_back(absl::StrCat(kCountsField, "maxWorkers: is below minWorkers, and has no effect"));
  // An autoscaler neither goes down to no replicas nor acts on a set that has none.
  if (const int64_t least = std::max<int64_t>(workers.minimum, workers.autoscaled()); workers.initial < least) {
    warnings.push_back(absl::StrCat(kCountsField, "initWorkers: is too low, so ", least, " are started"));
    workers.initial = least;
  }
  return workers;
}

absl::StatusOr<spark::Conf> ClusterConf(const ClusterIdentity& who, const ClusterSpec& spec,
                                        std::vector<std::string>& warnings) {
  constexpr const char* kImage = "spark.kubernetes.container.image";
  spark::Conf conf(spec.spark_conf, "spec.sparkConf");
  for (const auto& [key, value] : conf.values()) {
    if (key.contains('=')) return conf.Error(key, "a JVM property's name cannot hold '='");
    if ((key + value).contains('\0')) return conf.Error(key, "a JVM property cannot hold a NUL character");
  }
  conf.Impose("spark.kubernetes.namespace", who.ns, warnings);
  if (conf.Has(kImage)) {
    conf.Set(kImage,
             absl::StrReplaceAll(conf.Get(kImage), {{"{{SPARK_VERSION}}", spec.runtime_versions.spark_version}}));
    if (conf.Get(kImage).empty()) return conf.Error(kImage, "must not be empty");
  }
  conf.SetIfAbsent("spark.shuffle.service.enabled", "true");
  return conf;
}

Json WorkerPolicy(const StandaloneRole& worker) {
  Json policy = spark::NewObject("NetworkPolicy", AsObjectName(worker.who.name, "-worker"), "networking.k8s.io/v1");
  policy["spec"]["podSelector"]["matchLabels"] = worker.Selector();
  Json& sources = policy["spec"]["ingress"].emplace_back()["from"];
  sources.emplace_back()["podSelector"]["matchLabels"][kClusterLabel] = AsLabelValue(worker.who.name);
  sources.emplace_back()["podSelector"]["matchLabels"][kRoleLabel] = "driver";
  return policy;
}

absl::StatusOr<Json> WorkerAutoscaler(const StandaloneRole& worker, const Workers& workers) {
  const ObjectParts& parts = worker.spec.worker_spec.autoscaler;
  ASSIGN_OR_RETURN(Json autoscaler,
                   ObjectFromParts("autoscaling/v2", "HorizontalPodAutoscaler", parts, worker.Field(), worker.who.ns));
  autoscaler["metadata"]["name"] = AsObjectName(worker.who.name, "-worker-hpa");
  Json& spec = autoscaler["spec"];
  if (spec.empty()) {
    Json& metric = spec["metrics"].emplace_back(Fields({{"type", "ContainerResource"}}))["containerResource"];
    metric = Fields({{"name", "cpu"}, {"container", "worker"}});
    metric["target"] = {{"type", "Utilization"}, {"averageUtilization", 30}};
    for (const auto& [direction, seconds] : {std::pair("scaleUp", 60), std::pair("scaleDown", 600)}) {
      spec["behavior"][direction]["policies"].push_back({{"type", "Pods"}, {"value", 1}, {"periodSeconds", seconds}});
    }
  }
  spec["scaleTargetRef"] = Fields({{"apiVersion", "apps/v1"}, {"kind", "StatefulSet"}, {"name", worker.SetName()}});
  spec["minReplicas"] = std::max<int64_t>(workers.minimum, 1);
  spec["maxReplicas"] = workers.maximum;
  return autoscaler;
}

Json WorkerBudget(const StandaloneRole& worker) {
  Json budget = spark::NewObject("PodDisruptionBudget", AsObjectName(worker.who.name, "-worker-pdb"), "policy/v1");
  budget["spec"]["minAvailable"] = 1;
  budget["spec"]["selector"]["matchLabels"] = worker.Selector();
  return budget;
}

}  // namespace

const ApiNames& ClusterNames() {
  static const ApiNames kNames = {.api_version = "spark.apache.org/v1",
                                  .kind = "SparkCluster",
                                  .plural = "sparkclusters",
                                  .finalizer = "sparkclusters.spark.apache.org/finalizer",
                                  .application_label = kClusterLabel,
                                  .makes_workloads = true};
  return kNames;
}

int64_t MinimumWorkers(const ClusterSpec& spec) {
  return spec.cluster_tolerations.instance_config.min_workers.value_or(0);
}

absl::StatusOr<ClusterObjects> BuildCluster(const ClusterIdentity& who, const ClusterSpec& spec) {
  const StandaloneRole master = {who, spec, "master"};
  const StandaloneRole worker = {who, spec, "worker"};
  ClusterObjects out;
  ASSIGN_OR_RETURN(const Workers workers, WorkersOf(spec.cluster_tolerations.instance_config, out.warnings));
  ASSIGN_OR_RETURN(const spark::Conf conf, ClusterConf(who, spec, out.warnings));
  ASSIGN_OR_RETURN(out.objects.emplace_back(), BuildService(master));
  ASSIGN_OR_RETURN(out.objects.emplace_back(), BuildService(worker));
  out.objects.push_back(WorkerPolicy(worker));
  ASSIGN_OR_RETURN(out.objects.emplace_back(), BuildStatefulSet(master, conf, 1));
  ASSIGN_OR_RETURN(out.objects.emplace_back(), BuildStatefulSet(worker, conf, workers.initial));
  if (workers.autoscaled()) {
    ASSIGN_OR_RETURN(out.objects.emplace_back(), WorkerAutoscaler(worker, workers));
    out.autoscaled_set = worker.SetName();
  }
  if (workers.minimum >= 1) out.objects.push_back(WorkerBudget(worker));

  for (Json& object : out.objects) {
    object["metadata"]["namespace"] = who.ns;
    Json& labels = object["metadata"]["labels"];
    labels[kOperatorLabel] = who.operator_name;
    labels[kClusterLabel] = AsLabelValue(who.name);
    labels["spark-version"] = AsLabelValue(spec.runtime_versions.spark_version);
  }
  return out;
}

}  // namespace spark_operator::apis
