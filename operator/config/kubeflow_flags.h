// The flags of Kubeflow's controller, as other spellings of our settings.
#pragma once

#include <string>
#include <vector>

#include "operator/cli/arguments.h"

namespace spark_operator::cli {

std::vector<Flag> KubeflowFlags();

struct FlagSettings {
  std::vector<std::string> assignments;  // KEY=VALUE
  std::vector<std::string> ignored;      // Flags and feature gates that mean nothing here.
};

// Errors name the flag.
absl::StatusOr<FlagSettings> SettingsFromFlags(const Arguments& arguments);

}  // namespace spark_operator::cli
