// From spark-submit's flags to a manifest.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/apis/api_group.h"
#include "operator/cli/arguments.h"

namespace spark_operator::cli {

// spark-submit's own, and a few that it lacks.
std::vector<Flag> SparkSubmitFlags();

// What --conf sets.
absl::StatusOr<StringMap> ConfAssignments(const Arguments& arguments);

struct Translation {
  Json manifest;
  Json files;  // The ConfigMap with the local files, or null.
  std::vector<std::string> warnings;
};
// The operands are the jar or script and its arguments. It reads the local files, the properties file and the pod
// templates that are named, as spark-submit would.
absl::StatusOr<Translation> TranslateSparkSubmit(const Arguments& arguments, const apis::ApplicationRole& role);

// The version of Spark in an image's tag, or the empty string.
std::string VersionInTag(std::string_view image);

}  // namespace spark_operator::cli
