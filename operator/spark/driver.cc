#include "operator/spark/driver.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "operator/base/status.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

struct Feature {
  absl::Status (*apply)(Draft&);
  std::string_view spark_class;  // The name by which excludedFeatureSteps turns it off, if it can.
};

// Later features see what earlier ones did: local directories come after volumes, and the properties last.
constexpr Feature kFeatures[] = {
    {RefuseSubmitterFeatures},
    {StartFromTemplate},
    {AddIdentity},
    {AddContainerBasics},
    {AddResources},
    {AddPlacement},
    {AddServiceAccount, "DriverKubernetesCredentialsFeatureStep"},
    {AddContainerPorts},
    {AddService, "DriverServiceFeatureStep"},
    {AddSecretMounts, "MountSecretsFeatureStep"},
    {AddSecretVariables, "EnvSecretsFeatureStep"},
    {AddVolumes, "MountVolumesFeatureStep"},
    {AddCommand, "DriverCommandFeatureStep"},
    {AddHadoopConf, "HadoopConfDriverFeatureStep"},
    {AddKerberos, "KerberosConfDriverFeatureStep"},
    {AddExecutorTemplate, "PodTemplateConfigMapStep"},
    {AddLocalDirectories, "LocalDirsFeatureStep"},
    {AddSparkProperties},
};

void ForbidPrivilegeEscalation(Json& spec) {
  for (const char* list : {"containers", "initContainers"}) {
    if (!spec.contains(list)) continue;
    for (Json& container : spec[list]) {
      const Json& context = At(container, "securityContext");
      // The API server rejects the setting beside either of these.
      const bool needs_it = IsTrue(At(context, "privileged")) ||
                            std::ranges::contains(TextList(At(context, "capabilities", "add")), "CAP_SYS_ADMIN");
      if (At(context, "allowPrivilegeEscalation").is_null() && !needs_it) {
        container["securityContext"]["allowPrivilegeEscalation"] = false;
      }
    }
  }
}

}  // namespace

absl::StatusOr<DriverObjects> BuildDriver(const Submission& submission) {
  constexpr std::string_view kExcluded = "spark.kubernetes.driver.pod.excludedFeatureSteps";
  constexpr std::string_view kPackage = "org.apache.spark.deploy.k8s.features.";
  Draft draft{.in = submission, .conf = submission.conf, .companions = submission.extra_objects};
  const std::vector<std::string> excluded = draft.conf.List(kExcluded);
  if (std::ranges::contains(excluded, absl::StrCat(kPackage, "BasicDriverFeatureStep"))) {
    return draft.conf.Error(kExcluded, "there is no driver without BasicDriverFeatureStep");
  }
  for (const Feature& feature : kFeatures) {
    if (feature.spark_class.empty() || !std::ranges::contains(excluded, absl::StrCat(kPackage, feature.spark_class))) {
      RETURN_IF_ERROR(feature.apply(draft));
    }
  }

  DriverObjects objects{.companions = std::move(draft.companions), .container = Text(At(draft.container, "name"))};
  draft.spec["containers"].push_back(std::move(draft.container));
  ForbidPrivilegeEscalation(draft.spec);
  std::set<std::string> names;
  for (Json& companion : objects.companions) {
    const std::string name = absl::StrCat(Text(At(companion, "kind")), " ", Text(At(companion, "metadata", "name")));
    if (!names.insert(name).second) return Invalid("spec: asks twice for the ", name);
    companion["metadata"]["namespace"] = submission.ns;
    companion["metadata"]["labels"].update(At(draft.metadata, "labels"));
  }
  objects.pod = NewObject("Pod", "");
  objects.pod["metadata"] = std::move(draft.metadata);
  objects.pod["spec"] = std::move(draft.spec);
  return objects;
}

}  // namespace spark_operator::spark
