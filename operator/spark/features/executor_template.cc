// The executors' pod template, which the driver reads from a ConfigMap.

#include <algorithm>

#include "operator/base/names.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

int ExecutorContainerIndex(const Conf& conf, const Json& pod_spec) {
  const std::string name = conf.Get("spark.kubernetes.executor.podTemplateContainerName");
  const std::vector<Json>& containers = Items(At(pod_spec, "containers"));
  const auto named = std::ranges::find_if(containers, [&](const Json& each) { return Text(At(each, "name")) == name; });
  return name.empty() || named == containers.end() ? 0 : static_cast<int>(named - containers.begin());
}

absl::Status AddExecutorTemplate(Draft& draft) {
  constexpr std::string_view kKey = "podspec-configmap-key";
  constexpr std::string_view kFolder = "/opt/spark/pod-template";
  constexpr std::string_view kFile = "pod-spec-template.yml";
  ASSIGN_OR_RETURN(const PodTemplate chosen, ChooseTemplate(draft, "executor", draft.in.executor_template));
  const Json& content = chosen.content;
  ASSIGN_OR_RETURN(const std::optional<bool> may_escalate, EscalationOf(draft.conf, "executor"));
  // From 4.3 on the driver applies the property itself.
  const bool forbids_escalation = may_escalate == false && IsBefore(draft.in.spark_version, 4, 3);
  const bool is_gated = draft.in.gates_executors && HasExecutorPods(draft.conf);
  const bool is_measured = draft.has_listener && HasExecutorPods(draft.conf);
  if (content.is_null() && !forbids_escalation && !is_gated && !is_measured) return absl::OkStatus();
  // The API server never sees this template. Spark's reader passes over unknown fields and converts scalars.
  for (schema::Finding& finding : schema::Check(content, schema::KubernetesType("PodTemplateSpec"), chosen.field)) {
    if (finding.kind == schema::Finding::Kind::kInvalid) return Invalid(finding.text);
    draft.warnings.push_back(std::move(finding.text));
  }
  Json pod = NewObject("Pod", "");
  pod["spec"] = Json::object();
  for (const char* key : {"metadata", "spec"}) {
    if (At(content, key).is_object()) pod[key] = At(content, key);
  }
  if (forbids_escalation) {
    const int index = ExecutorContainerIndex(draft.conf, At(pod, "spec"));
    SetEscalation(false, pod["spec"]["containers"][index]);
  }
  draft.executor_metadata = At(pod, "metadata");
  draft.executor_spec = At(pod, "spec");
  if (is_gated) RETURN_IF_ERROR(AddQueueGate(draft, chosen.field, pod["spec"]));
  if (is_measured) AddListenerToExecutors(draft, pod["spec"]);
  const std::string name = AsObjectName(draft.in.stem(), "-driver-podspec-conf-map");
  draft.companions.push_back(NewConfigMap(name, kKey, Dump(pod)));
  Json source = Fields({{"name", name}});
  source["items"].push_back(Fields({{"key", kKey}, {"path", kFile}}));
  draft.Mount("pod-template-volume", kFolder, "configMap", std::move(source));
  draft.conf.Set("spark.kubernetes.executor.podTemplateFile", absl::StrCat(kFolder, "/", kFile));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
