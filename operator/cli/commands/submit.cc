// submit: creates applications from files or from spark-submit's flags. If any fails its check, none is created.

#include "absl/strings/strip.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/files/local_files.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/cli/spark_submit.h"
#include "operator/cli/submission.h"
#include "operator/cli/submit/cluster_policies.h"
#include "operator/cli/submit/properties.h"
#include "operator/cli/submit/sizing.h"
#include "operator/cli/submit/submission_id.h"
#include "operator/kube/transport/url.h"
#include "operator/runtime/version.h"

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

Task<absl::Status> CheckAndCreate(Session* session, SubmitInput* input, bool* was_checked) {
  CO_ASSIGN_OR_RETURN(const manifest::KnownPolicies policies,
                      co_await ReadPolicies(session->client, input->Namespaces(session->ns)));
  *was_checked = true;
  CO_ASSIGN_OR_RETURN(Submission submission, CheckSubmission(session->arguments, *input, session->ns, policies));
  co_return co_await CreateAll(session, std::move(submission));
}

// A job of the same name on another cluster than the one that was meant must not be cancelled.
absl::Status CheckMasterOfSubmission(const Session& session, std::string_view master) {
  if (master.empty()) return absl::OkStatus();
  if (!absl::ConsumePrefix(&master, "k8s://"))
    return Invalid("--master: must begin with k8s:// beside --kill or --status");
  const absl::StatusOr<kube::Url> url = kube::ParseUrl(master, "https");
  if (url.ok() && url->Authority() == session.server) return absl::OkStatus();
  const std::string problem = absl::StrCat("--master: is not the kubeconfig's cluster, ", session.server);
  if (session.arguments.Has("--kill")) return Invalid(problem, "; choose it with --context, or give that address");
  PrintNote("warning: " + problem);
  return absl::OkStatus();
}

Task<absl::Status> KillOrShow(Session* session, SubmissionId id, std::string master) {
  CO_RETURN_IF_ERROR(CheckMasterOfSubmission(*session, master));
  CO_ASSIGN_OR_RETURN(std::vector<SparkResource> applications, co_await FindBySubmissionId(session, id));
  // As in spark-submit this is no failure, so a script can clear the way whether or not a job runs.
  if (applications.empty()) PrintNote(absl::StrCat("No application matches ", session->ns, ":", id.name, "."));
  if (session->arguments.Has("--kill")) co_return co_await CancelApplications(session, std::move(applications));
  if (session->arguments.Has("--output") && !applications.empty())
    co_return PrintResources(applications, session->arguments.Last("--output"), applications.size() > 1);
  for (const SparkResource& application : applications) {
    if (&application != applications.data()) CO_RETURN_IF_ERROR(Print("\n"));
    CO_RETURN_IF_ERROR(co_await PrintStatus(session, application));
  }
  co_return absl::OkStatus();
}

absl::Status ActOnSubmission(Arguments arguments) {
  const std::string flag = arguments.Has("--kill") ? "--kill" : "--status";
  if (arguments.All("--kill").size() + arguments.All("--status").size() > 1)
    return Invalid("give only one --kill or --status");
  if (arguments.Has("--filename") || arguments.Has("--dry-run") || !arguments.operands().empty())
    return Invalid(flag, " takes no jar, script, -f or --dry-run");
  ASSIGN_OR_RETURN(const SubmissionId id, SubmissionId::Parse(flag, arguments.Last(flag)));
  ASSIGN_OR_RETURN(const SubmitProperties properties, ReadSubmitProperties(arguments, ProcessEnvironment()));
  if (!id.ns.empty()) arguments.Set("--namespace", id.ns);
  for (const auto& [name, key] :
       {std::pair("--context", kContextProperty), std::pair("--namespace", "spark.kubernetes.namespace")}) {
    if (!arguments.Has(name) && properties.conf.contains(key)) arguments.Set(name, Lookup(properties.conf, key));
  }
  return InSession(arguments,
                   [&](Session* session) { return KillOrShow(session, id, Lookup(properties.conf, "spark.master")); });
}

absl::StatusOr<Arguments> WithFlagsAfterLocalScript(const Arguments& given) {
  Arguments arguments = given;
  if (given.Has("--filename") || given.operands().empty() || !IsLocalPath(given.operands().front())) return arguments;
  RETURN_IF_ERROR(arguments.TakeFlagsAfterFirstOperand(SubmitCommand().flags));
  // Only a command line that was written for spark-submit has these, and there the words were meant for the job.
  if ((given.Has("--master") || given.Has("--deploy-mode")) && arguments.values() != given.values()) {
    const std::string& word = given.operands()[1];
    PrintNote(absl::StrCat("warning: ", word.substr(0, word.find('=')),
                           " after the script is taken as a flag of submit; put -- before it if it is the job's"));
  }
  return arguments;
}

absl::Status Submit(const Arguments& given) {
  if (given.Has("--usage-error")) return Invalid("--help lists the flags");
  if (given.Has("--version"))
    return Print(
        absl::StrCat("spark-operator ", runtime::kVersion, ", with Spark version ", kNewestSpark, " by default\n"));
  ASSIGN_OR_RETURN(Arguments arguments, WithFlagsAfterLocalScript(given));
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(CheckNamespace(arguments));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait", "--logs", "--replace", "--validate"}));
  if (arguments.Has("--kill") || arguments.Has("--status")) return ActOnSubmission(arguments);
  const std::string dry_run = arguments.Last("--dry-run");
  if (!dry_run.empty() && dry_run != "true" && dry_run != "client")
    return Invalid("--dry-run takes no value but client");
  ASSIGN_OR_RETURN(SubmitInput input, ReadSubmitInput(arguments));
  const std::string ns = arguments.Has("--namespace") ? arguments.Last("--namespace") : "default";
  if (!dry_run.empty()) {
    ASSIGN_OR_RETURN(const Submission submission, CheckSubmission(arguments, input, ns, {}));
    return PrintSubmission(submission, arguments.Last("--output"));
  }
  for (const auto& [flag, value] : input.translation ? input.translation->implied_flags : StringMap()) {
    if (!arguments.Has(flag)) arguments.Set(flag, value);
  }
  bool was_checked = false;
  absl::Status result =
      InSession(arguments, [&](Session* session) { return CheckAndCreate(session, &input, &was_checked); });
  // Without a cluster, the input's own mistakes still come first.
  if (!was_checked) RETURN_IF_ERROR(CheckSubmission(arguments, input, ns, {}).status());
  return result;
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
                        kSizingFlag,
                        kSizingKeyFlag,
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
