// The subcommands. Each fails with kInvalidArgument for the user's mistakes, and names them.
// An error with no message has been logged.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "operator/cli/arguments.h"

namespace spark_operator::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  absl::Status (*run)(const Arguments&);
  std::vector<Flag> flags;
  Operands operands = Operands::kNone;
  std::string_view operands_help;
};
std::vector<Command> Commands();

absl::Status RunOperator(const Arguments& arguments);
absl::Status PrintCrds(const Arguments& arguments);
absl::Status PrintSettings(const Arguments& arguments);
absl::Status Release(const Arguments& arguments);
absl::Status Render(const Arguments& arguments);
absl::Status Validate(const Arguments& arguments);

// On jobs, for people.
absl::Status Submit(const Arguments& arguments);
absl::Status List(const Arguments& arguments);
absl::Status ShowStatus(const Arguments& arguments);
absl::Status Logs(const Arguments& arguments);
absl::Status Delete(const Arguments& arguments);
absl::Status Trigger(const Arguments& arguments);

}  // namespace spark_operator::cli
