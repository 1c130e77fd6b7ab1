// list: prints a table of applications.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"
#include "operator/report/text.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> ShowList(Session* session) {
  const std::string format = session->arguments.Last("--output");
  CO_ASSIGN_OR_RETURN(std::vector<Application> applications,
                      co_await FindApplications(session, session->arguments.Last("--selector")));
  if (!format.empty() && format != "wide") co_return PrintApplications(applications, format, /*as_list=*/true);
  if (applications.empty()) {
    PrintNote(session->ns.empty() ? "No applications." : "No applications in namespace " + session->ns + ".");
    co_return absl::OkStatus();
  }
  std::vector<report::Run> runs;
  runs.reserve(applications.size());
  for (Application& application : applications) runs.push_back(std::move(application.run));
  co_return Print(report::ListText(runs, {.with_namespace = session->ns.empty(), .wide = format == "wide"},
                                   session->client->ServerTime()));
}

absl::Status List(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"wide", "yaml", "json", "name"}));
  return InSession(arguments, ShowList);
}

}  // namespace

Command ListCommand() {
  return {.name = "list",
          .summary = "List the applications",
          .run = List,
          .flags = WithClusterFlags({kAllNamespacesFlag,
                                     {"--selector", "-l", "LABELS", "Only those that it selects"},
                                     kApiFlag,
                                     {"--output", "-o", "FORMAT", "wide, yaml, json or name"}})};
}

}  // namespace spark_operator::cli
