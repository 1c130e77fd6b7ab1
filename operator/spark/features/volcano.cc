// Volcano's PodGroup: the one custom feature step that is built in.

#include <algorithm>

#include "operator/base/names.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

constexpr const char* kTemplateFile = "spark.kubernetes.scheduler.volcano.podGroupTemplateFile";
constexpr const char* kTemplateJson = "spark.kubernetes.scheduler.volcano.podGroupTemplateJson";

absl::StatusOr<Json> GivenPodGroup(Draft& draft) {
  const char* key = draft.conf.Has(kTemplateFile) ? kTemplateFile : kTemplateJson;
  if (!draft.conf.Has(key)) return Json();
  std::string text = draft.conf.Get(key);
  if (key == kTemplateFile) {
    if (draft.conf.Has(kTemplateJson)) draft.Warn(kTemplateJson, absl::StrCat("has no effect beside ", kTemplateFile));
    ASSIGN_OR_RETURN(text, ReadNamedFile(draft, key, absl::StrCat("put the template in ", kTemplateJson)));
  }
  ASSIGN_OR_RETURN(Json given, ParseNamedObject(draft, key, text));
  RETURN_IF_ERROR(schema::RequireShape(given, schema::KubernetesType("PodGroup"), draft.conf.FieldOf(key)));
  return given;
}

}  // namespace

absl::Status AddPodGroup(Draft& draft) {
  constexpr const char* kSteps = "spark.kubernetes.driver.pod.featureSteps";
  const std::string volcano = absl::StrCat(kFeaturePackage, "VolcanoFeatureStep");
  if (!std::ranges::contains(draft.conf.List(kSteps), volcano)) {
    for (const char* key : {kTemplateFile, kTemplateJson}) {
      if (draft.conf.Has(key)) draft.Warn(key, absl::StrCat("has no effect unless ", kSteps, " names ", volcano));
    }
    return absl::OkStatus();
  }
  // The executors' own step derives this name from the id, so no other would do.
  const std::string name = draft.in.app_id + "-podgroup";
  if (!IsDnsSubdomain(name)) return draft.conf.Error("spark.app.id", "must be a valid name, to name the PodGroup");
  ASSIGN_OR_RETURN(const Json given, GivenPodGroup(draft));
  Json& group = draft.companions.emplace_back(NewObject("PodGroup", name, "scheduling.volcano.sh/v1beta1"));
  for (const char* key : {"labels", "annotations"}) group["metadata"][key] = TextMap(At(given, "metadata", key));
  group["spec"] = At(given, "spec").is_null() ? Json::object() : At(given, "spec");
  draft.metadata["annotations"]["scheduling.k8s.io/group-name"] = name;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
