// The pod template on which the driver is built, and the choice of Spark's container in it.

#include <algorithm>

#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

void TakeSparksContainer(Draft& draft) {
  constexpr const char* kName = "spark.kubernetes.driver.podTemplateContainerName";
  Json& containers = draft.spec["containers"];
  if (containers.empty()) return;
  const std::string name = draft.conf.Get(kName);
  auto own = std::find_if(containers.begin(), containers.end(),
                          [&](const Json& container) { return name.empty() || Text(At(container, "name")) == name; });
  if (own == containers.end()) {
    draft.Warn(kName, "names no container of the template, so Spark takes the first");
    own = containers.begin();
  }
  draft.container = std::move(*own);
  containers.erase(own);
}

}  // namespace

absl::Status StartFromTemplate(Draft& draft) {
  ASSIGN_OR_RETURN(const PodTemplate chosen, ChooseTemplate(draft, "driver", draft.in.driver_template));
  if (!chosen.content.is_null()) {
    RETURN_IF_ERROR(schema::RequireShape(chosen.content, schema::KubernetesType("PodTemplateSpec"), chosen.field));
  }
  for (const char* key : {"labels", "annotations", "finalizers", "ownerReferences"}) {
    if (const Json& value = At(chosen.content, "metadata", key); !value.is_null()) draft.metadata[key] = value;
  }
  draft.spec = At(chosen.content, "spec");
  draft.spec["restartPolicy"] = "Never";
  TakeSparksContainer(draft);
  if (Text(At(draft.container, "name")).empty()) draft.container["name"] = "spark-kubernetes-driver";
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
