// The Spark properties of a spark-submit command line, from all the places where spark-submit looks.
#pragma once

#include <string>
#include <vector>

#include "operator/base/json.h"
#include "operator/cli/arguments.h"

namespace spark_operator::cli {

inline constexpr const char* kDriverAccountProperty = "spark.kubernetes.authenticate.driver.serviceAccountName";

// The flags that each stand for one property.
std::vector<Flag> PropertyFlags();

// What --conf sets.
absl::StatusOr<StringMap> ConfAssignments(const Arguments& arguments);

struct SubmitProperties {
  StringMap conf;
  std::vector<std::string> warnings;
  std::vector<std::string> sources;  // The files and variables that were read, for --verbose.
};
// Flags win over --conf, that over --properties-file, that over spark-defaults.conf, and that over the environment.
// The last two choose no master or deploy mode: `submit` stands for spark-submit with both given as flags.
absl::StatusOr<SubmitProperties> ReadSubmitProperties(const Arguments& arguments, const StringMap& environment);

// SPARK_CONF_DIR, or else conf in SPARK_HOME, or else the empty string.
std::string SparkConfFolder(const StringMap& environment);

// Refuses the sizes, counts and Kerberos settings that spark-submit refuses.
absl::Status CheckSubmitProperties(const Arguments& arguments, const StringMap& conf);

}  // namespace spark_operator::cli
