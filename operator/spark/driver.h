// What spark-submit would create in Kubernetes, built here without a JVM. No I/O.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "absl/status/statusor.h"
#include "operator/base/json.h"
#include "operator/spark/conf.h"

namespace spark_operator::spark {

enum class Language { kJvm, kPython, kR };

struct PodTemplate {
  Json content;  // A PodTemplateSpec of unchecked shape, or null.
  std::string field;
};

struct Submission {
  std::string ns;
  std::string app_id;  // Also the stem of every object's name.
  std::string owner_uid;
  std::string spark_version;
  Conf conf;

  Language language = Language::kJvm;
  std::string main_resource;  // Empty if the class is in the image.
  std::string main_resource_field;
  std::string main_class;
  std::vector<std::string> arguments;
  std::string proxy_user;

  PodTemplate driver_template;
  PodTemplate executor_template;
  std::vector<Json> extra_objects;  // Validly named. Created with the driver, and given its labels.
};

struct DriverObjects {
  std::vector<Json> companions;  // To be created first: ConfigMaps, claims and the Service.
  Json pod;
  std::string container;  // The name of Spark's container in the pod.
};

// The same submission always gives the same objects. Errors name the field at fault.
// All names are valid, which matters because the API server reads an escaped slash in a path as a slash.
absl::StatusOr<DriverObjects> BuildDriver(const Submission& submission);

}  // namespace spark_operator::spark
