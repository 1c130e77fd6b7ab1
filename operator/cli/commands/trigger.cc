// trigger: starts a run of a schedule now, and leaves its timetable as it is.

#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> ApplyConcurrencyPolicy(Session* session, const apis::ScheduleRole* role, Json schedule) {
  using enum steps::Schedule::Overlap;
  const steps::Schedule::Overlap policy = role->overlap_policy(At(schedule, "spec"));
  if (policy == kAllow) co_return absl::OkStatus();
  const kube::ObjectMeta meta = kube::ReadMeta(schedule);
  CO_ASSIGN_OR_RETURN(const std::vector<Application> applications,
                      co_await FindApplications(session, absl::StrCat(role->run_label, "=", AsLabelValue(meta.name))));
  for (const Application& application : applications) {
    const report::Run& run = application.run;
    if (!kube::IsOwnedBy(application.object, meta.uid) || run.has_finished()) continue;
    if (policy == kForbid)
      co_return absl::FailedPreconditionError(run.name + " has not finished, and concurrencyPolicy is Forbid");
    const absl::Status deleted = (co_await session->client->Delete(application.Path(), run.uid)).status();
    if (!kube::IsMissing(deleted)) CO_RETURN_IF_ERROR(deleted);
    PrintNote(run.name + " is deleted, since concurrencyPolicy is Replace");
  }
  co_return absl::OkStatus();
}

Task<absl::Status> StartRun(Session* session) {
  std::erase_if(session->groups,
                [](const apis::ApiGroup* each) { return each->KindWith<apis::ScheduleRole>() == nullptr; });
  session->groups.resize(1);  // The first group with schedules is the one that the command means.
  const apis::ApiGroup& group = *session->groups.front();
  const apis::Kind& kind = *group.KindWith<apis::ScheduleRole>();
  const auto& role = std::get<apis::ScheduleRole>(kind.role);
  const kube::Resource schedules = kube::ResourceOf(*kind.names);

  const absl::StatusOr<Json> schedule =
      co_await session->client->Get(schedules.Path(session->ns, session->arguments.operands().front()));
  if (kube::IsNotServed(schedule.status())) co_return kube::NotServed(schedules);
  CO_RETURN_IF_ERROR(schedule.status());
  CO_RETURN_IF_ERROR(co_await ApplyConcurrencyPolicy(session, &role, *schedule));

  Json run = role.triggered_run(*schedule);
  Json owner = kube::OwnerReference(schedules, kube::ReadMeta(*schedule));
  owner.erase("blockOwnerDeletion");  // Setting it takes a right that users seldom have.
  run["metadata"]["ownerReferences"].push_back(std::move(owner));
  CO_ASSIGN_OR_RETURN(Json created,
                      co_await session->client->Create(ApplicationResource(group).Path(session->ns), run, nullptr));
  std::vector<Application> started;
  started.emplace_back(group, std::move(created));
  if (!session->arguments.Has("--output")) CO_RETURN_IF_ERROR(Print(started.front().FullName() + " created\n"));
  co_return co_await ReportCreated(session, std::move(started));
}

absl::Status Trigger(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckOneName(arguments));
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait"}));
  if (const std::string& name = arguments.operands().front(); !IsDnsSubdomain(name))
    return Invalid("\"", report::OnOneLine(name), "\" is not the name of a schedule");
  return InSession(arguments, StartRun);
}

}  // namespace

Command TriggerCommand() {
  return {.name = "trigger",
          .summary = "Start a run of a ScheduledSparkApplication now",
          .run = Trigger,
          .flags = WithClusterFlags({kWaitFlag, kOutputFlag}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME"};
}

}  // namespace spark_operator::cli
