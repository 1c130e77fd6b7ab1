// settings: prints the reference of the operator's settings.

#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

absl::Status PrintSettings(const Arguments& /*arguments*/) { return Print(config::ConfigReference()); }

}  // namespace

Command SettingsCommand() {
  return {.name = "settings",
          .summary = "Print every setting with its default, as a Markdown table",
          .run = PrintSettings,
          .flags = {kHelpFlag}};
}

}  // namespace spark_operator::cli
