// run: runs the operator.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/runtime/serve.h"

namespace spark_operator::cli {
namespace {

absl::Status RunOperator(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const config::Config settings, LoadSettings(arguments));
  return runtime::Serve(settings, {arguments.Last("--kubeconfig"), arguments.Last("--context")});
}

}  // namespace

Command RunCommand() {
  return {.name = "run",
          .summary = "Run the operator",
          .run = RunOperator,
          .flags = WithSettingFlags({kKubeconfigFlag, kContextFlag})};
}

}  // namespace spark_operator::cli
