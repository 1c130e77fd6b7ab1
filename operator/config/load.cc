#include "operator/config/load.h"

#include "operator/base/status.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator::config {

absl::StatusOr<Config> LoadAndConfigureLogging(Sources sources) {
  ASSIGN_OR_RETURN(const FlagSettings flags, SettingsFromFlags(sources.flags));
  sources.assignments.append_range(flags.assignments);
  absl::StatusOr<Config> config = LoadConfig(sources.file, sources.assignments);
  if (!config.ok()) return Invalid(config.status().message());
  SetSecretPattern(config->secret_pattern);
  ConfigureLogging(*config);
  for (const std::string& flag : flags.ignored)
    Log(LogLevel::kWarning, "ignoring a flag of Kubeflow's operator", {{"flag", flag}});
  return config;
}

}  // namespace spark_operator::config
