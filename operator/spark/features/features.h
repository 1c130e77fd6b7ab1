// The features of Spark's driver builder. Each reads some properties and adds to a draft.
#pragma once

#include <string>
#include <string_view>

#include "operator/base/status.h"
#include "operator/spark/demand.h"
#include "operator/spark/driver.h"
#include "operator/spark/objects.h"
#include "operator/spark/release.h"

namespace spark_operator::spark {

inline constexpr std::string_view kPropertiesFolder = "/opt/spark/conf";
inline constexpr std::string_view kPropertiesFile = "spark.properties";
inline constexpr size_t kMaxConfigMapBytes = 1 << 20;
inline constexpr std::string_view kFeaturePackage = "org.apache.spark.deploy.k8s.features.";
inline constexpr std::string_view kNeedsSpark4 = "has no effect before Spark 4.0";

struct Draft {
  const Submission& in;
  const TemplateReader& read_template;
  const Release release;
  Conf conf;  // Becomes the driver's spark.properties.
  Json metadata;
  Json spec;           // Without Spark's container.
  Json container;      // Spark's.
  Json executor_spec;  // The PodSpec of their template, or null.
  Json executor_metadata;
  std::vector<Json> companions;
  StringMap selector;  // The labels that Spark itself gives the driver.
  std::vector<std::string> warnings;
  bool has_listener = false;

  void Warn(std::string_view key, std::string_view problem);
  void AddVariable(std::string_view name, std::string_view value);
  // Adds a volume of a `type` such as "configMap", and returns its mount in Spark's container.
  Json& Mount(std::string_view name, std::string_view path, const char* type, Json source);
};

// The file that a property names, if it is in the administrator's folder. `instead` is what else would do.
absl::StatusOr<std::string> ReadNamedFile(const Draft& draft, std::string_view key, std::string_view instead);
// The same for a file that holds one object, or for a property that does.
absl::StatusOr<Json> ParseNamedObject(const Draft& draft, std::string_view key, const std::string& text);
// The spec's own template of the "driver" or "executor", or else that of the role's podTemplateFile, or null.
absl::StatusOr<PodTemplate> ChooseTemplate(Draft& draft, std::string_view role, const PodTemplate& own);

struct Port {
  const char* name;
  const char* key;
  int64_t number;
};
absl::StatusOr<std::vector<Port>> DeclaredPorts(const Draft& draft);

// Where Spark's container is among those of the executors' PodSpec. 0 if it has none.
int ExecutorContainerIndex(const Conf& conf, const Json& pod_spec);

// Gates the executors' PodSpec, and bounds how many of them wait at once.
absl::Status AddQueueGate(Draft& draft, const std::string& template_field, Json& pod_spec);

// The ConfigMap of the driver's properties.
std::string PropertiesMapName(const Draft& draft);
// For a draft that has the listener: puts its jar into that ConfigMap, and mounts it in the executors' PodSpec.
void AddListenerJar(Json& config_map);
void AddListenerToExecutors(Draft& draft, Json& pod_spec);

// What the properties say of privilege escalation for the "driver" or "executor", if they say anything.
absl::StatusOr<std::optional<bool>> EscalationOf(const Conf& conf, std::string_view role);
// Leaves a container alone that decides for itself, or that needs to escalate.
void SetEscalation(bool is_allowed, Json& container);

// Says so if the finished driver meets the restricted Pod Security Standard, and its executors would not.
std::vector<std::string> AdviseOnPodSecurity(const Draft& draft);

absl::Status CheckKeys(Draft& draft);
absl::Status RefuseSubmitterFiles(Draft& draft);
absl::Status StartFromTemplate(Draft& draft);
absl::Status AddExecutorTemplate(Draft& draft);
absl::Status AddIdentity(Draft& draft);
absl::Status AddImage(Draft& draft);
absl::Status AddEnvironment(Draft& draft);
absl::Status AddSize(Draft& draft);
absl::Status SetDriverEscalation(Draft& draft);
absl::Status AddPlacement(Draft& draft);
absl::Status AddServiceAccount(Draft& draft);
absl::Status AddContainerPorts(Draft& draft);
absl::Status AddService(Draft& draft);
absl::Status AddUiService(Draft& draft);
absl::Status AddNetworkPolicy(Draft& draft);
absl::Status AddSecretMounts(Draft& draft);
absl::Status AddSecretVariables(Draft& draft);
absl::Status AddVolumes(Draft& draft);
absl::Status MountSubmittedFiles(Draft& draft);
absl::Status AddCommand(Draft& draft);
absl::Status AddHadoopConf(Draft& draft);
absl::Status AddKerberos(Draft& draft);
absl::Status AddListener(Draft& draft);
absl::Status AddLocalDirectories(Draft& draft);
absl::Status AddPodGroup(Draft& draft);
absl::Status AddSparkProperties(Draft& draft);

}  // namespace spark_operator::spark
