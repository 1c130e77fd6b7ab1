// delete: deletes applications, and returns once their drivers have stopped.

#include "absl/strings/ascii.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> DeleteAll(Session* session) {
  const Arguments& arguments = session->arguments;
  Task<absl::StatusOr<std::vector<SparkResource>>> search =
      arguments.Has("--selector") ? FindApplications(session, arguments.Last("--selector"))
                                  : FindNamedApplications(session);
  CO_ASSIGN_OR_RETURN(const std::vector<SparkResource> applications, co_await std::move(search));
  if (applications.empty()) PrintNote("No application has those labels.");
  std::vector<SparkResource> terminating;
  for (const SparkResource& application : applications) {
    CO_ASSIGN_OR_RETURN(std::optional<SparkResource> remains, co_await Delete(session, application));
    if (remains) terminating.push_back(*std::move(remains));
    CO_RETURN_IF_ERROR(Print(application.FullName() + (arguments.Has("--output") ? "\n" : " deleted\n")));
  }
  if (!arguments.IsOn("--wait", true)) co_return absl::OkStatus();
  for (const SparkResource& application : terminating) CO_RETURN_IF_ERROR(co_await AwaitRemoval(session, application));
  co_return absl::OkStatus();
}

absl::Status DeleteApplications(const Arguments& arguments) {
  // A blank selector, as from a variable that is not set, would select all.
  const bool selects = !absl::StripAsciiWhitespace(arguments.Last("--selector")).empty();
  if (arguments.Has("--selector") ? !selects || !arguments.operands().empty() : arguments.operands().empty())
    return Invalid("give at least one NAME, or else labels after -l");
  RETURN_IF_ERROR(CheckFormat(arguments, {"name"}));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait"}));
  return InSession(arguments, DeleteAll);
}

}  // namespace

Command DeleteCommand() {
  return {.name = "delete",
          .summary = "Delete applications, and wait until their drivers have stopped",
          .run = DeleteApplications,
          .flags = WithClusterFlags({kSelectorFlag,
                                     BooleanFlag("--wait", "With =false, return at once"),
                                     kApiFlag,
                                     {"--output", "-o", "FORMAT", "name"}}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME...",
          .named_kinds = {kApplications}};
}

}  // namespace spark_operator::cli
