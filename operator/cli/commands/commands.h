// The commands, each defined in the file of its name.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "operator/cli/arguments.h"

namespace spark_operator::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  // Fails with kInvalidArgument for a mistake of the user's. An error with no message has been logged already.
  absl::Status (*run)(const Arguments&);
  std::vector<Flag> flags;
  Operands operands = Operands::kNone;
  std::string_view operands_help;
};

// For those who run applications.
Command SubmitCommand();
Command ListCommand();
Command StatusCommand();
Command LogsCommand();
Command DeleteCommand();
Command TriggerCommand();

// For those who run the operator or write manifests.
Command RunCommand();
Command ValidateCommand();
Command RenderCommand();
Command CrdsCommand();
Command SettingsCommand();
Command ReleaseCommand();

}  // namespace spark_operator::cli
