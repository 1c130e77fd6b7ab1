// From a command line to the settings in force.
#pragma once

#include <string>
#include <vector>

#include "operator/config/config.h"
#include "operator/config/kubeflow_flags.h"

namespace spark_operator::config {

// Each wins over those above it.
struct Sources {
  std::string file;                      // A properties file, or empty.
  std::vector<std::string> assignments;  // KEY=VALUE
  FlagValues flags;
};

// Also configures the log and its redaction, and logs what is ignored. Every error is kInvalidArgument.
absl::StatusOr<Config> LoadAndConfigureLogging(Sources sources);

}  // namespace spark_operator::config
