// Pod templates. The schema leaves them open, so the parts that are edited here are checked here.

#include <algorithm>

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

enum class Shape { kObject, kTextMap, kObjectList, kTextList, kText };

absl::Status Expect(const Json& parent, const char* key, Shape shape, const std::string& path) {
  constexpr const char* kDescriptions[] = {"an object", "a map whose values are text (quote numbers and booleans)",
                                           "a list of objects", "a list of text", "text"};
  const Json& value = At(parent, key);
  const bool is_list = shape == Shape::kObjectList || shape == Shape::kTextList;
  bool fits = shape == Shape::kText ? value.is_string() : is_list ? value.is_array() : value.is_object();
  if (fits && shape != Shape::kObject && shape != Shape::kText) {
    fits = std::ranges::all_of(
        value, [&](const Json& item) { return shape == Shape::kObjectList ? item.is_object() : item.is_string(); });
  }
  if (fits || value.is_null()) return absl::OkStatus();
  return Invalid(path, ".", key, ": must be ", kDescriptions[static_cast<int>(shape)]);
}

absl::Status CheckContainer(const Json& container, const std::string& path) {
  RETURN_IF_ERROR(Expect(container, "name", Shape::kText, path));
  RETURN_IF_ERROR(Expect(container, "args", Shape::kTextList, path));
  for (const char* key : {"env", "ports", "volumeMounts"})
    RETURN_IF_ERROR(Expect(container, key, Shape::kObjectList, path));
  for (const char* key : {"resources", "securityContext"})
    RETURN_IF_ERROR(Expect(container, key, Shape::kObject, path));
  for (const char* key : {"requests", "limits"}) {
    RETURN_IF_ERROR(Expect(At(container, "resources"), key, Shape::kObject, path + ".resources"));
  }
  return absl::OkStatus();
}

absl::Status Check(const PodTemplate& pod, const std::string& ns) {
  for (const char* key : {"metadata", "spec"}) RETURN_IF_ERROR(Expect(pod.content, key, Shape::kObject, pod.field));
  const Json& metadata = At(pod.content, "metadata");
  std::string path = pod.field + ".metadata";
  for (const char* key : {"labels", "annotations"}) RETURN_IF_ERROR(Expect(metadata, key, Shape::kTextMap, path));
  RETURN_IF_ERROR(Expect(metadata, "finalizers", Shape::kTextList, path));
  RETURN_IF_ERROR(Expect(metadata, "ownerReferences", Shape::kObjectList, path));
  if (const std::string& other = Text(At(metadata, "namespace")); !other.empty() && other != ns) {
    return Invalid(path, ".namespace: must be the application's own namespace, ", ns);
  }

  const Json& spec = At(pod.content, "spec");
  path = pod.field + ".spec";
  RETURN_IF_ERROR(Expect(spec, "nodeSelector", Shape::kTextMap, path));
  for (const char* key : {"volumes", "imagePullSecrets"}) RETURN_IF_ERROR(Expect(spec, key, Shape::kObjectList, path));
  for (const char* key : {"containers", "initContainers"}) {
    RETURN_IF_ERROR(Expect(spec, key, Shape::kObjectList, path));
    int index = 0;
    for (const Json& container : Items(At(spec, key))) {
      RETURN_IF_ERROR(CheckContainer(container, absl::StrCat(path, ".", key, "[", index++, "]")));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status StartFromTemplate(Draft& draft) {
  RETURN_IF_ERROR(Check(draft.in.driver_template, draft.in.ns));
  const Json& content = draft.in.driver_template.content;
  for (const char* key : {"labels", "annotations", "finalizers", "ownerReferences"}) {
    if (const Json& value = At(content, "metadata", key); !value.is_null()) draft.metadata[key] = value;
  }
  draft.spec = At(content, "spec");
  Json& containers = draft.spec["containers"];
  if (containers.empty()) return absl::OkStatus();
  // As in Spark, a name that matches nothing selects the first container.
  const std::string name = draft.conf.Get("spark.kubernetes.driver.podTemplateContainerName");
  auto own = std::find_if(containers.begin(), containers.end(),
                          [&](const Json& container) { return !name.empty() && Text(At(container, "name")) == name; });
  if (own == containers.end()) own = containers.begin();
  draft.container = std::move(*own);
  containers.erase(own);
  return absl::OkStatus();
}

absl::Status AddExecutorTemplate(Draft& draft) {
  constexpr std::string_view kKey = "podspec-configmap-key";
  constexpr std::string_view kFolder = "/opt/spark/pod-template";
  constexpr std::string_view kFile = "pod-spec-template.yml";
  const Json& content = draft.in.executor_template.content;
  if (content.is_null()) return absl::OkStatus();
  RETURN_IF_ERROR(Check(draft.in.executor_template, draft.in.ns));
  Json pod = NewObject("Pod", "");
  pod["spec"] = Json::object();
  for (const char* key : {"metadata", "spec"}) {
    if (At(content, key).is_object()) pod[key] = At(content, key);
  }
  const std::string name = AsObjectName(draft.in.app_id, "-driver-podspec-conf-map");
  draft.companions.push_back(NewConfigMap(name, kKey, Dump(pod)));
  Json source = Fields({{"name", name}});
  source["items"].push_back(Fields({{"key", kKey}, {"path", kFile}}));
  draft.Mount("pod-template-volume", kFolder, "configMap", std::move(source));
  draft.conf.Set("spark.kubernetes.executor.podTemplateFile", absl::StrCat(kFolder, "/", kFile));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
