// delete: it returns once the drivers have stopped.

#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/follow.h"
#include "operator/cli/setup.h"
#include "operator/kube/api_error.h"

namespace spark_operator::cli {
namespace {

bool Never(const Job& /*job*/) { return false; }

Task<absl::Status> DeleteAll(Session* session) {
  // A wrong name stops it before anything is deleted.
  std::vector<Job> jobs;
  for (const std::string& name : session->arguments.operands()) {
    CO_ASSIGN_OR_RETURN(Job job, co_await FindJob(session, name));
    jobs.push_back(std::move(job));
  }
  std::vector<Job> held;
  for (const Job& job : jobs) {
    const std::string path = job.api->resource().Path(job.meta.ns, job.meta.name);
    const absl::StatusOr<Json> reply = co_await session->client->Delete(path, job.meta.uid);
    if (!kube::IsMissing(reply.status())) CO_RETURN_IF_ERROR(reply.status());
    if (reply.ok() && !kube::ReadMeta(*reply).finalizers.empty()) held.emplace_back(*job.api, *reply);
    CO_RETURN_IF_ERROR(Print(job.FullName() + (session->arguments.Has("--output") ? "\n" : " deleted\n")));
  }
  for (const Job& job : held) {
    if (session->arguments.IsOn("--wait", true)) CO_RETURN_IF_ERROR((co_await Follow(session, job, Never)).status());
  }
  co_return absl::OkStatus();
}

}  // namespace

absl::Status Delete(const Arguments& arguments) {
  if (arguments.operands().empty()) return Invalid("give at least one NAME");
  RETURN_IF_ERROR(CheckFormat(arguments, {"name"}));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait"}));
  return InSession(arguments, DeleteAll);
}

}  // namespace spark_operator::cli
