// What spark-submit takes from its own machine besides the job's files: templates, settings files and variables.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/submit_request.h"

namespace spark_operator::cli {

inline constexpr const char* kKrb5MapProperty = "spark.kubernetes.kerberos.krb5.configMapName";
inline constexpr const char* kHadoopMapProperty = "spark.kubernetes.hadoop.configMapName";

// Moves the pod templates and Volcano's template from their files into the request.
absl::Status TakeTemplates(apis::SubmitRequest& request, std::vector<std::string>& warnings);

// Settings that the driver mounts from a ConfigMap, which is to be that of the submitted files.
struct SettingsFiles {
  StringMap files;                      // Their contents, by name.
  std::vector<std::string> properties;  // These are to name that ConfigMap.
  std::vector<std::string> folders;     // Those that gave files, for --verbose.
};
// Reads krb5.conf, and the files in HADOOP_CONF_DIR and in Spark's conf folder.
absl::StatusOr<SettingsFiles> TakeSettingsFiles(apis::SubmitRequest& request, const StringMap& environment,
                                                std::vector<std::string>& warnings);

// Passes on the user and the Python that the environment chooses. Returns the names of the variables that it used.
std::vector<std::string> AddVariables(apis::SubmitRequest& request, const StringMap& environment);

}  // namespace spark_operator::cli
