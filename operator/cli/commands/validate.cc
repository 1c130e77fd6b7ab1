// validate: checks manifests, with no cluster.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/offline.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

absl::Status Validate(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const CheckedFiles checked, CheckFiles(arguments));
  return Print(checked.summary + "\n");
}

}  // namespace

Command ValidateCommand() {
  return {.name = "validate",
          .summary = "Report the errors and warnings of manifests, with no cluster",
          .run = Validate,
          .flags = WithSettingFlags({kFilesFlag, kDefaultNamespaceFlag, kStrictFlag})};
}

}  // namespace spark_operator::cli
