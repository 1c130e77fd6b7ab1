// delete: deletes applications, and returns once their drivers have stopped.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"

namespace spark_operator::cli {
namespace {

bool NeverDone(const Application& /*application*/) { return false; }

Task<absl::Status> DeleteAll(Session* session) {
  // All are looked up first, so that a wrong name deletes nothing.
  std::vector<Application> applications;
  for (const std::string& name : session->arguments.operands()) {
    CO_ASSIGN_OR_RETURN(Application application, co_await FindApplication(session, name));
    applications.push_back(std::move(application));
  }
  std::vector<Application> terminating;
  for (const Application& application : applications) {
    const absl::StatusOr<Json> reply = co_await session->client->Delete(application.Path(), application.run.uid);
    if (!kube::IsMissing(reply.status())) CO_RETURN_IF_ERROR(reply.status());
    if (reply.ok() && !kube::ReadMeta(*reply).finalizers.empty()) terminating.emplace_back(*application.group, *reply);
    CO_RETURN_IF_ERROR(Print(application.FullName() + (session->arguments.Has("--output") ? "\n" : " deleted\n")));
  }
  if (!session->arguments.IsOn("--wait", true)) co_return absl::OkStatus();
  for (const Application& application : terminating)
    CO_RETURN_IF_ERROR((co_await Follow(session, application, NeverDone)).status());
  co_return absl::OkStatus();
}

absl::Status Delete(const Arguments& arguments) {
  if (arguments.operands().empty()) return Invalid("give at least one NAME");
  RETURN_IF_ERROR(CheckFormat(arguments, {"name"}));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait"}));
  return InSession(arguments, DeleteAll);
}

}  // namespace

Command DeleteCommand() {
  return {.name = "delete",
          .summary = "Delete applications, and wait until their drivers have stopped",
          .run = Delete,
          .flags = WithClusterFlags(
              {BooleanFlag("--wait", "With =false, return at once"), kApiFlag, {"--output", "-o", "FORMAT", "name"}}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME..."};
}

}  // namespace spark_operator::cli
