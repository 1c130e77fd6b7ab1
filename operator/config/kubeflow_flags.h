// The flags of Kubeflow's controller, as aliases of our settings.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace spark_operator::config {

struct SettingFlag {
  std::string_view name;
  bool is_switch = false;
  std::string_view help;  // Empty to leave it out of the help.
};

// The flags that stand for settings.
std::vector<SettingFlag> SettingFlags();

// By flag, each value that it was given.
using FlagValues = std::map<std::string, std::vector<std::string>, std::less<>>;

struct FlagSettings {
  std::vector<std::string> assignments;  // KEY=VALUE
  std::vector<std::string> ignored;      // Flags and feature gates that mean nothing here.
};

// Flags that are not among SettingFlags() are skipped. Errors name the flag.
absl::StatusOr<FlagSettings> SettingsFromFlags(const FlagValues& flags);

}  // namespace spark_operator::config
