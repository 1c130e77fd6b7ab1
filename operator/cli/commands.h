// The subcommands. Each fails with kInvalidArgument for the user's mistakes, and names them.
// An error with no message has been logged.
#pragma once

#include "absl/status/status.h"
#include "operator/cli/arguments.h"

namespace spark_operator::cli {

absl::Status RunOperator(const Arguments& arguments);
absl::Status PrintCrds(const Arguments& arguments);
absl::Status PrintSettings(const Arguments& arguments);
absl::Status Release(const Arguments& arguments);
absl::Status Render(const Arguments& arguments);
absl::Status Validate(const Arguments& arguments);

}  // namespace spark_operator::cli
