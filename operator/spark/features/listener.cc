// The listener that measures what the job uses. Its jar is in the ConfigMap of the driver's properties.
// Whatever stands in its way leaves the job unmeasured, and never fails it.

#include <algorithm>

#include "absl/strings/strip.h"
#include "operator/base/properties.h"
#include "operator/listener/jar.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

constexpr std::string_view kListenerVolume = "spark-operator-listener";
constexpr std::string_view kListenerJar = "spark-operator-listener.jar";
// At the root, so that it is inside no read-only volume.
constexpr std::string_view kListenerFolder = "/spark-operator-listener";
// spark.executor.extraClassPath would replace an image's own SPARK_CLASSPATH, so the jar goes among Spark's.
constexpr std::string_view kExecutorJarPath = "/opt/spark/jars/spark-operator-listener.jar";

Json ListenerVolumeSource(const Draft& draft) {
  Json source = Fields({{"name", PropertiesMapName(draft)}});
  source["items"].push_back(Fields({{"key", kListenerJar}, {"path", kListenerJar}}));
  return source;
}

bool HasListenerVolume(const Json& pod_spec) {
  return !FindItem(At(pod_spec, "volumes"), "name", kListenerVolume).is_null();
}

// As "FIELD: problem", or empty.
std::string WhyNotMeasurable(const Draft& draft) {
  constexpr const char* kLoadsSources = "spark.metrics.staticSources.enabled";
  constexpr size_t kRoomForLaterProperties = 4 << 10;
  if (draft.release == Release::kBefore3) return draft.in.spark_version_field + ": is before 3.0";
  if (!draft.conf.Flag(kLoadsSources, true).value_or(true)) return draft.conf.FieldOf(kLoadsSources) + ": is false";
  if (HasListenerVolume(draft.spec) ||
      !FindItem(At(draft.container, "volumeMounts"), "mountPath", kListenerFolder).is_null()) {
    return absl::StrCat("spec.sizing: the driver has a volume of its own named, or mounted at, ", kListenerVolume);
  }
  if (WriteProperties(draft.conf.values()).size() + listener::JarInBase64().size() + kRoomForLaterProperties >
      kMaxConfigMapBytes) {
    return "spec.sizing: the properties leave no room for the listener in their ConfigMap";
  }
  return "";
}

// A volume there may be read-only, and then the container would not start with our mount inside it.
bool HasVolumeAtSparksJars(const Conf& conf, const Json& container) {
  std::vector<std::string> paths;
  for (const Json& mount : Items(At(container, "volumeMounts"))) paths.push_back(Text(At(mount, "mountPath")));
  for (const auto& [key, value] : conf.Under("spark.kubernetes.executor.")) {
    if (key.starts_with("secrets.") || (key.starts_with("volumes.") && key.ends_with(".mount.path")))
      paths.push_back(value);
  }
  return std::ranges::any_of(paths, [](std::string_view path) {
    return absl::StrCat(kExecutorJarPath, "/").starts_with(absl::StrCat(absl::StripSuffix(path, "/"), "/"));
  });
}

}  // namespace

absl::Status AddListener(Draft& draft) {
  constexpr const char* kClassPath = "spark.driver.extraClassPath";
  if (!draft.in.measures_use) return absl::OkStatus();
  if (const std::string why = WhyNotMeasurable(draft); !why.empty()) {
    draft.warnings.push_back(why + ", so what the job uses is not measured");
    return absl::OkStatus();
  }
  draft.has_listener = true;
  draft.Mount(kListenerVolume, kListenerFolder, "configMap", ListenerVolumeSource(draft))["readOnly"] = true;

  Conf& conf = draft.conf;
  const std::string own = conf.Get(kClassPath);
  conf.Set(kClassPath, absl::StrCat(own, own.empty() ? "" : ":", kListenerFolder, "/", kListenerJar));
  conf.SetIfAbsent("spark.metrics.conf.driver.source.sparkOperator.class", listener::kDriverSource);
  if (const std::string& path = Text(At(draft.container, "terminationMessagePath")); !path.empty())
    conf.Set("spark.operator.listener.messagePath", path);
  if (At(draft.container, "terminationMessagePolicy") == "FallbackToLogsOnError")
    conf.Set("spark.operator.listener.fallsBackToLogs", "true");
  // For executors that do not load the jar. With process tree metrics, each poll would start processes.
  if (!conf.Flag("spark.executor.processTreeMetrics.enabled", false).value_or(true))
    conf.SetIfAbsent("spark.executor.metrics.pollingInterval", "200ms");
  return absl::OkStatus();
}

void AddListenerToExecutors(Draft& draft, Json& pod_spec) {
  const int index = ExecutorContainerIndex(draft.conf, pod_spec);
  const std::vector<Json>& containers = Items(At(pod_spec, "containers"));
  if (HasListenerVolume(pod_spec) || HasVolumeAtSparksJars(draft.conf, containers.empty() ? Json() : containers[index]))
    return;
  Json& volume = pod_spec["volumes"].emplace_back(Fields({{"name", kListenerVolume}}));
  volume["configMap"] = ListenerVolumeSource(draft);
  volume["configMap"]["optional"] = true;  // Executors also start after the ConfigMap has been deleted.
  pod_spec["containers"][index]["volumeMounts"].emplace_back(Fields(
      {{"name", kListenerVolume}, {"mountPath", kExecutorJarPath}, {"subPath", kListenerJar}}))["readOnly"] = true;
  draft.conf.SetIfAbsent("spark.metrics.conf.executor.source.sparkOperator.class", listener::kExecutorSource);
}

void AddListenerJar(Json& config_map) { config_map["binaryData"][kListenerJar] = listener::JarInBase64(); }

}  // namespace spark_operator::spark
