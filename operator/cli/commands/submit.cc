// submit: creates applications from files or from spark-submit's flags. If any fails its check, none is created.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/files/local_files.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/cli/spark_submit.h"
#include "operator/cli/submission.h"

namespace spark_operator::cli {
namespace {

absl::Status PrintSubmission(const Submission& submission, const std::string& format) {
  std::vector<Json> maps = submission.config_maps;
  std::vector<SparkResource> applications;
  for (const NewApplication& each : submission.applications) {
    if (!each.files.is_null()) maps.push_back(each.files);
    applications.push_back(each.application);
  }
  if (maps.empty() || format == "name") return PrintResources(applications, format, applications.size() > 1);
  std::vector<Json> objects = std::move(maps);
  for (const SparkResource& application : applications) objects.push_back(application.object);
  return PrintObjects(objects, format);
}

Task<absl::Status> CreateAll(Session* session, Submission submission) {
  for (const NewApplication& each : submission.applications)
    CO_RETURN_IF_ERROR(co_await CheckNameIsFree(session, &each.application));
  for (Json& map : submission.config_maps) CO_RETURN_IF_ERROR(co_await ApplyConfigMap(session, std::move(map)));
  std::vector<SparkResource> started;
  for (NewApplication& each : submission.applications) {
    CO_ASSIGN_OR_RETURN(SparkResource application, co_await CreateApplication(session, std::move(each)));
    started.push_back(std::move(application));
  }
  co_return co_await ReportCreated(session, std::move(started));
}

absl::Status Submit(const Arguments& given) {
  Arguments arguments = given;
  if (!given.Has("--filename") && !given.operands().empty() && IsLocalPath(given.operands().front()))
    RETURN_IF_ERROR(arguments.TakeFlagsAfterFirstOperand(SubmitCommand().flags));
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(CheckNamespace(arguments));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait", "--logs", "--replace", "--validate"}));
  const std::string dry_run = arguments.Last("--dry-run");
  if (!dry_run.empty() && dry_run != "true" && dry_run != "client")
    return Invalid("--dry-run takes no value but client");
  ASSIGN_OR_RETURN(const Submission submission, ReadSubmission(arguments));
  if (!dry_run.empty()) return PrintSubmission(submission, arguments.Last("--output"));
  return InSession(arguments, [&](Session* session) { return CreateAll(session, submission); });
}

}  // namespace

Command SubmitCommand() {
  std::vector<Flag> flags =
      WithClusterFlags({kFilesFlag,
                        kWaitFlag,
                        kLogsFlag,
                        BooleanFlag("--replace", "First delete an application of the same name"),
                        BooleanFlag("--dry-run", "Print the manifest and its files, with no cluster"),
                        BooleanFlag("--validate", "With =false, leave every check to the cluster"),
                        {"--api", "", "NAME", "The API that the flags below become: apache, the default, or kubeflow"},
                        kOutputFlag});
  flags.append_range(SparkSubmitFlags());
  return {.name = "submit",
          .summary = "Start an application, from a local script, a manifest or spark-submit's flags",
          .run = Submit,
          .flags = std::move(flags),
          .operands = Operands::kLast,
          .operands_help = "[JAR-OR-SCRIPT] [[--] ARGUMENT...]"};
}

}  // namespace spark_operator::cli
