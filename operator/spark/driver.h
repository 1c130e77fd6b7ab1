// What spark-submit would create in Kubernetes, built here without a JVM. No I/O.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "absl/status/statusor.h"
#include "operator/base/json.h"
#include "operator/spark/conf.h"
#include "operator/spark/resources.h"

namespace spark_operator::spark {

// Names a ConfigMap with the job's own files, which the driver then has in that folder and serves to its executors.
inline constexpr const char* kSubmittedFilesProperty = "spark.operator.submittedFiles";
inline constexpr std::string_view kSubmittedFolder = "/opt/spark/submitted";

struct PodTemplate {
  Json content;  // A PodTemplateSpec of unchecked shape, or null.
  std::string field;
  Json additions;                            // See pod_additions.h. They also apply to a template from a file.
  std::function<void(Json& content)> amend;  // If set, it edits the template ahead of those, wherever that is from.
};

struct Submission {
  std::string ns;
  std::string app_id;
  std::string name_stem;  // Of every object's name. Without it, the id.
  std::string owner_uid;
  std::string spark_version;
  std::string spark_version_field;
  Conf conf;

  Language language = Language::kJvm;
  std::string main_resource;  // Empty if the class is in the image.
  std::string main_resource_field;
  std::string main_class;
  std::vector<std::string> arguments;
  std::string proxy_user;
  StringMap variables;  // They come first in the driver, so that its other variables can refer to them too.

  PodTemplate driver_template;
  PodTemplate executor_template;
  // Validly named. Created with the driver and given its labels, by which a Service without a selector selects.
  std::vector<Json> extra_objects;
  bool forbids_escalation = true;
  bool isolates_executors = false;  // By a NetworkPolicy.
  bool gates_executors = false;     // For the queue.
  bool measures_use = false;        // By a listener in the driver, for sizing.

  const std::string& stem() const { return name_stem.empty() ? app_id : name_stem; }
};

// Reads from the one folder that the administrator has opened to manifests. Unset if there is none.
using TemplateReader = std::function<absl::StatusOr<std::string>(const std::string& path)>;

struct DriverObjects {
  std::vector<Json> companions;  // To be created first: ConfigMaps, claims, Services and the like.
  Json pod;
  std::string container;              // The name of Spark's container in the pod.
  std::vector<std::string> warnings;  // Each as "FIELD: problem".
  std::vector<std::string> advice;    // The same, but only for a check before the cluster is known.
  int64_t least_executors = 0;        // How many pods the driver asks for whenever it has work.
  std::string ui_service;             // A companion whose address the pod is to record.
  Amounts must_fit;                   // JobDemand::QuotaUsage, if quotas are to be checked before a launch.
  Json executor_pod;  // An executor's metadata and spec, as far as they are known before the driver makes it.
  bool gates_executors = false;        // As the submission asked.
  bool allocates_dynamically = false;  // The number of executor pods varies.
  Amounts requests;                    // JobDemand::Requests, for the queue.
  Conf conf;                           // The driver's properties, with the fields that they came from.
};

// Whether the properties ask for IPv6, on which executors before Spark 4.3 cannot use the driver pod's address.
bool CannotUseDriverPodIp(const Conf& conf, std::string_view spark_version);

// The same submission always gives the same objects. Errors name the field at fault.
// All names are valid, which matters because the API server reads an escaped slash in a path as a slash.
absl::StatusOr<DriverObjects> BuildDriver(const Submission& submission, const TemplateReader& read_template = {});

}  // namespace spark_operator::spark
