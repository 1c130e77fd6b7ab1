// From spark-submit's flags to a manifest.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "operator/cli/arguments.h"
#include "operator/report/run.h"

namespace spark_operator::cli {

// spark-submit's own, and a few that it lacks.
std::vector<Flag> SparkSubmitFlags();

struct Translation {
  Json manifest;
  std::vector<std::string> warnings;
};
// The operands are the jar or script and its arguments. It reads the properties file and the pod templates that are
// named, as spark-submit would.
absl::StatusOr<Translation> TranslateSparkSubmit(const Arguments& arguments, const Api& api);

// The version of Spark in an image's tag, or the empty string.
std::string VersionInTag(std::string_view image);

}  // namespace spark_operator::cli
