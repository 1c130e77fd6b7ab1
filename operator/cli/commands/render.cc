// render: prints the objects that manifests would get, with no cluster.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/offline.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

absl::Status Render(const Arguments& arguments) {
  const std::string format = arguments.Has("--output") ? arguments.Last("--output") : "yaml";
  if (format != "yaml" && format != "json") return Invalid("--output is \"", format, "\", but must be yaml or json");
  // After any error nothing is printed, so that a pipe never gets partial output.
  ASSIGN_OR_RETURN(const CheckedFiles checked, CheckFiles(arguments));
  return PrintObjects(checked.objects, format);
}

}  // namespace

Command RenderCommand() {
  return {.name = "render",
          .summary = "Print the objects that manifests would get, with no cluster",
          .run = Render,
          .flags = WithSettingFlags({kFilesFlag,
                                     {"--output", "-o", "FORMAT", "yaml, the default, or json"},
                                     kDefaultNamespaceFlag,
                                     kStrictFlag})};
}

}  // namespace spark_operator::cli
