// trigger: a schedule's run, out of turn. It stands for no tick, so the timetable stays as it is.

#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/follow.h"
#include "operator/cli/setup.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

namespace kubeflow = apis::kubeflow;

kube::Resource Schedules() { return controllers::ResourceOf(kubeflow::ScheduleNames()); }

Json ExtraRun(const Json& schedule) {
  const kube::ObjectMeta meta = kube::ReadMeta(schedule);
  const apis::AttemptIdentity who = {
      .ns = meta.ns, .name = meta.name, .labels = TextMap(At(schedule, "metadata", "labels"))};
  Json run = kubeflow::BuildRun(who, kubeflow::DecodeScheduleSpec(At(schedule, "spec")), absl::UnixEpoch(), {});
  Json& metadata = run["metadata"];
  metadata.erase("name");
  metadata["generateName"] = AsServiceName(meta.name.substr(0, 40), "-now") + "-";
  metadata["annotations"] = {{kubeflow::kTriggeredAnnotation, "true"}};
  Json owner = kube::OwnerReference(Schedules(), meta);
  owner.erase("blockOwnerDeletion");  // It would take a right that users seldom have.
  metadata["ownerReferences"].push_back(std::move(owner));
  return run;
}

Task<absl::Status> ApplyConcurrencyPolicy(Session* session, Json schedule) {
  const std::string policy = Text(At(schedule, "spec", "concurrencyPolicy"));
  if (policy != "Forbid" && policy != "Replace") co_return absl::OkStatus();
  const kube::ObjectMeta meta = kube::ReadMeta(schedule);
  CO_ASSIGN_OR_RETURN(const std::vector<Job> runs,
                      co_await FindJobs(session, absl::StrCat(kubeflow::kScheduleLabel, "=", AsLabelValue(meta.name))));
  for (const Job& run : runs) {
    if (!kube::IsOwnedBy(run.object, meta.uid) || run.HasEnded()) continue;
    if (policy == "Forbid")
      co_return absl::FailedPreconditionError(run.meta.name + " has not finished, and concurrencyPolicy is Forbid");
    const std::string path = run.api->resource().Path(meta.ns, run.meta.name);
    const absl::Status deleted = (co_await session->client->Delete(path, run.meta.uid)).status();
    if (!kube::IsMissing(deleted)) CO_RETURN_IF_ERROR(deleted);
    Remark(run.meta.name + " is deleted, since concurrencyPolicy is Replace");
  }
  co_return absl::OkStatus();
}

Task<absl::Status> StartRun(Session* session) {
  session->apis = {&KubeflowApi(), 1};
  const absl::StatusOr<Json> schedule =
      co_await session->client->Get(Schedules().Path(session->ns, session->arguments.operands().front()));
  if (kube::IsNotServed(schedule.status())) co_return kube::NotServed(Schedules());
  CO_RETURN_IF_ERROR(schedule.status());
  CO_RETURN_IF_ERROR(co_await ApplyConcurrencyPolicy(session, *schedule));
  CO_ASSIGN_OR_RETURN(Json created, co_await session->client->Create(KubeflowApi().resource().Path(session->ns),
                                                                     ExtraRun(*schedule), nullptr));
  std::vector<Job> runs;
  runs.emplace_back(KubeflowApi(), std::move(created));
  if (!session->arguments.Has("--output")) CO_RETURN_IF_ERROR(Print(runs.front().FullName() + " created\n"));
  co_return co_await ReportCreated(session, std::move(runs));
}

}  // namespace

absl::Status Trigger(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckOneName(arguments));
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait"}));
  if (const std::string& name = arguments.operands().front(); !IsDnsSubdomain(name))
    return Invalid("\"", OnOneLine(name), "\" is not the name of a schedule");
  return InSession(arguments, StartRun);
}

}  // namespace spark_operator::cli
