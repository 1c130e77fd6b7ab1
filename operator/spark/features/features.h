// The features of Spark's driver builder. Each reads some properties and adds to a draft.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "operator/base/status.h"
#include "operator/spark/driver.h"

namespace spark_operator::spark {

inline constexpr std::string_view kPropertiesFolder = "/opt/spark/conf";
inline constexpr std::string_view kPropertiesFile = "spark.properties";

struct Draft {
  const Submission& in;
  Conf conf;  // Becomes the driver's spark.properties.
  Json metadata;
  Json spec;       // Without Spark's container.
  Json container;  // Spark's.
  std::vector<Json> companions;
  StringMap selector;  // The labels that Spark itself gives the driver.

  void AddVariable(std::string_view name, std::string_view value);
  // Adds a volume of a `type` such as "configMap", and returns its mount in Spark's container.
  Json& Mount(std::string_view name, std::string_view path, const char* type, Json source);
};

// An object of text values, without those that are empty.
Json Fields(std::initializer_list<std::pair<const char*, std::string_view>> fields);
Json NewObject(std::string_view kind, std::string_view name);
Json NewConfigMap(std::string_view name, std::string_view key, std::string_view content);

absl::Status RefuseSubmitterFeatures(Draft& draft);
absl::Status StartFromTemplate(Draft& draft);
absl::Status AddExecutorTemplate(Draft& draft);
absl::Status AddIdentity(Draft& draft);
absl::Status AddContainerBasics(Draft& draft);
absl::Status AddResources(Draft& draft);
absl::Status AddPlacement(Draft& draft);
absl::Status AddServiceAccount(Draft& draft);
absl::Status AddContainerPorts(Draft& draft);
absl::Status AddService(Draft& draft);
absl::Status AddSecretMounts(Draft& draft);
absl::Status AddSecretVariables(Draft& draft);
absl::Status AddVolumes(Draft& draft);
absl::Status AddCommand(Draft& draft);
absl::Status AddHadoopConf(Draft& draft);
absl::Status AddKerberos(Draft& draft);
absl::Status AddLocalDirectories(Draft& draft);
absl::Status AddSparkProperties(Draft& draft);

}  // namespace spark_operator::spark
