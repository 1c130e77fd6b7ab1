#include "operator/spark/driver.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_cat.h"
#include "operator/base/status.h"
#include "operator/spark/demand.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

struct Feature {
  absl::Status (*apply)(Draft&);
  std::string_view spark_class;  // The name by which excludedFeatureSteps turns it off, if it can.
};

// Later features see what earlier ones did: local directories come after volumes, and the properties last.
constexpr Feature kFeatures[] = {
    {CheckKeys},
    {RefuseSubmitterFiles},
    {StartFromTemplate},
    {AddIdentity},
    {AddImage},
    {AddEnvironment},
    {AddSize},
    {SetDriverEscalation},
    {AddPlacement},
    {AddServiceAccount, "DriverKubernetesCredentialsFeatureStep"},
    {AddContainerPorts},
    {AddService, "DriverServiceFeatureStep"},
    {AddUiService, "DriverUIServiceFeatureStep"},
    {AddNetworkPolicy, "NetworkPolicyFeatureStep"},
    {AddSecretMounts, "MountSecretsFeatureStep"},
    {AddSecretVariables, "EnvSecretsFeatureStep"},
    {AddVolumes, "MountVolumesFeatureStep"},
    {MountSubmittedFiles},
    {AddCommand, "DriverCommandFeatureStep"},
    {AddHadoopConf, "HadoopConfDriverFeatureStep"},
    {AddKerberos, "KerberosConfDriverFeatureStep"},
    {AddListener},
    {AddExecutorTemplate, "PodTemplateConfigMapStep"},
    {AddLocalDirectories, "LocalDirsFeatureStep"},
    {AddPodGroup, "VolcanoFeatureStep"},
    {AddSparkProperties},
};

// Several routes may ask for the same Service, so equal objects are merged.
absl::StatusOr<std::vector<Json>> FinishCompanions(Draft& draft) {
  const Json& labels = At(draft.metadata, "labels");
  std::vector<Json> companions;
  std::map<std::string, size_t> places;
  for (Json& companion : draft.companions) {
    companion["metadata"]["namespace"] = draft.in.ns;
    companion["metadata"]["labels"].update(labels);
    if (At(companion, "kind") == "Service" && At(companion, "spec", "selector").empty()) {
      companion["spec"]["selector"] = labels;
    }
    const std::string name = absl::StrCat(Text(At(companion, "kind")), " ", Text(At(companion, "metadata", "name")));
    const auto [place, is_new] = places.emplace(name, companions.size());
    if (!is_new && companions[place->second] != companion) return Invalid("spec: asks twice for the ", name);
    if (is_new) companions.push_back(std::move(companion));
  }
  return companions;
}

int64_t LeastExecutors(const Conf& conf) {
  if (!HasExecutorPods(conf)) return 0;
  if (!conf.Flag("spark.dynamicAllocation.enabled", false).value_or(false)) return InitialExecutors(conf).value_or(0);
  return conf.Number("spark.dynamicAllocation.minExecutors", 1, 1, INT32_MAX).value_or(1);
}

// A property that cannot be read counts as nothing, and is left for the driver to report.
Json ExecutorSpec(const Draft& draft) {
  Json pod = draft.executor_spec.is_object() ? draft.executor_spec : Json::object();
  std::vector<Json> containers = Items(At(pod, "containers"));
  // Spark sets the CPU and memory of its own container, whatever the template says.
  if (!containers.empty()) containers.erase(containers.begin() + ExecutorContainerIndex(draft.conf, pod));
  Json& own = containers.emplace_back();
  own["name"] = "spark-kubernetes-executor";
  own["image"] =
      draft.conf.Get("spark.kubernetes.executor.container.image", draft.conf.Get("spark.kubernetes.container.image"));
  SizeContainer(draft.conf, "executor", draft.in.language, draft.release, own).IgnoreError();
  pod["containers"] = std::move(containers);
  StringMap nodes = TextMap(At(pod, "nodeSelector"));
  for (const char* prefix : {"spark.kubernetes.node.selector.", "spark.kubernetes.executor.node.selector."}) {
    for (const auto& [key, value] : draft.conf.Labels(prefix).value_or(StringMap())) nodes[key] = value;
  }
  if (!nodes.empty()) pod["nodeSelector"] = nodes;
  return pod;
}

}  // namespace

absl::StatusOr<DriverObjects> BuildDriver(const Submission& submission, const TemplateReader& read_template) {
  constexpr std::string_view kExcluded = "spark.kubernetes.driver.pod.excludedFeatureSteps";
  Draft draft{.in = submission,
              .read_template = read_template,
              .release = ReleaseOf(submission.spark_version),
              .conf = submission.conf,
              .companions = submission.extra_objects};
  if (draft.release == Release::kBefore3) {
    draft.warnings.push_back(
        absl::StrCat(submission.spark_version_field, ": Spark before 3.0 gets the objects of 3.5, which is untested"));
  }
  const std::vector<std::string> excluded = draft.conf.List(kExcluded);
  if (std::ranges::contains(excluded, absl::StrCat(kFeaturePackage, "BasicDriverFeatureStep"))) {
    return draft.conf.Error(kExcluded, "there is no driver without BasicDriverFeatureStep");
  }
  if (submission.gates_executors &&
      std::ranges::contains(excluded, absl::StrCat(kFeaturePackage, "PodTemplateConfigMapStep"))) {
    return draft.conf.Error(kExcluded, "the queue cannot hold executors back without PodTemplateConfigMapStep");
  }
  for (const Feature& feature : kFeatures) {
    if (feature.spark_class.empty() ||
        !std::ranges::contains(excluded, absl::StrCat(kFeaturePackage, feature.spark_class))) {
      RETURN_IF_ERROR(feature.apply(draft));
    }
  }

  DriverObjects objects{.container = Text(At(draft.container, "name")), .warnings = std::move(draft.warnings)};
  ASSIGN_OR_RETURN(objects.companions, FinishCompanions(draft));
  draft.spec["containers"].push_back(std::move(draft.container));
  if (submission.forbids_escalation) ForbidPrivilegeEscalation(draft.spec);
  objects.executor_pod["metadata"] = draft.executor_metadata;
  const Json& executor = objects.executor_pod["spec"] = ExecutorSpec(draft);
  objects.allocates_dynamically =
      HasExecutorPods(draft.conf) && draft.conf.Flag("spark.dynamicAllocation.enabled", false).value_or(false);
  int64_t executors = HasExecutorPods(draft.conf) ? InitialExecutors(draft.conf).value_or(0) : 0;
  // Without room kept for one executor each, drivers could fill a queue and wait for ever.
  if (submission.gates_executors && objects.allocates_dynamically) executors = std::max<int64_t>(executors, 1);
  objects.requests = JobDemand{DemandOfPods(draft.spec, 1), DemandOfPods(executor, executors)}.Requests();
  objects.gates_executors = submission.gates_executors;
  objects.least_executors = LeastExecutors(draft.conf);
  if (objects.least_executors > 0) objects.advice = AdviseOnPodSecurity(draft);
  objects.pod = NewObject("Pod", "");
  objects.pod["metadata"] = std::move(draft.metadata);
  objects.pod["spec"] = std::move(draft.spec);
  objects.conf = std::move(draft.conf);
  return objects;
}

}  // namespace spark_operator::spark
