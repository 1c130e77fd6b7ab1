// submit: creates applications from files or from spark-submit's flags. If any fails its check, none is created.

#include "operator/apis/registry/registry.h"
#include "operator/base/manifest_file.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/cli/spark_submit.h"
#include "operator/kube/api_error.h"
#include "operator/manifest/checker.h"
#include "operator/manifest/paths.h"

namespace spark_operator::cli {
namespace {

// The applications to create, and how many errors were found in them.
struct Submission {
  const Arguments& arguments;
  const manifest::Checker checker;
  std::vector<Application> applications;
  int errors = 0;

  void Diagnose(const std::string& where, bool is_error, std::string_view text) {
    errors += is_error ? 1 : 0;
    PrintNote(absl::StrCat(where, is_error ? "error: " : "warning: ", text));
  }
};

std::string Where(const std::string& file, int line) { return file.empty() ? "" : absl::StrCat(file, ":", line, ": "); }

void AddObject(const Json& object, const std::string& where, Submission& submission) {
  if (Text(At(object, "kind")).ends_with("List") && At(object, "items").is_array()) {
    for (const Json& item : At(object, "items")) AddObject(item, where, submission);
    return;
  }
  const std::vector<apis::ApiGroup>& groups = apis::DefaultApiGroups();
  const auto group = std::ranges::find_if(groups, [&](const apis::ApiGroup& each) {
    return each.applications() != nullptr &&
           Text(At(object, "apiVersion")).starts_with(absl::StrCat(each.domain, "/")) &&
           Text(At(object, "kind")) == ApplicationResource(each).kind;
  });
  if (group == groups.end())
    return submission.Diagnose(where, true, "kind: submit takes only SparkApplications; use kubectl apply");
  if (!At(object, "metadata").is_object()) return submission.Diagnose(where, true, "metadata: is required");
  const std::string& own_ns = Text(At(object, "metadata", "namespace"));
  const std::string ns = submission.arguments.Last("--namespace");
  if (!ns.empty() && !own_ns.empty() && own_ns != ns)
    return submission.Diagnose(where, true,
                               absl::StrCat("metadata.namespace: is ", own_ns, ", but --namespace is ", ns));
  Json placed = object;
  if (!ns.empty()) placed["metadata"]["namespace"] = ns;
  submission.applications.emplace_back(*group, std::move(placed));
}

void AddDocument(const Document& document, const std::string& file, Submission& submission) {
  const int errors = submission.errors;
  if (submission.arguments.IsOn("--validate", true)) {
    for (const manifest::Diagnostic& each : submission.checker.Check(document).diagnostics)
      submission.Diagnose(Where(file, each.line), each.is_error, each.text);
  }
  if (submission.errors == errors) AddObject(document.value, Where(file, document.location.line), submission);
}

absl::Status AddFiles(Submission& submission) {
  if (!submission.arguments.operands().empty()) return Invalid("give -f, or a jar or script, but not both");
  for (const Flag& flag : SparkSubmitFlags()) {
    if (submission.arguments.Has(flag.name))
      return Invalid(flag.name, " has no effect beside -f; put it in the manifest");
  }
  for (const std::string& path : submission.arguments.All("--filename")) {
    ASSIGN_OR_RETURN(const std::vector<std::string> files, manifest::FilesAt(path));
    for (const std::string& file : files) {
      const absl::StatusOr<manifest::ManifestFile> read = manifest::ReadManifest(file);
      if (!read.ok()) return Invalid(read.status().message());
      for (const ParsedDocument& parsed : ReadDocuments(read->bytes)) {
        const auto* error = std::get_if<DocumentError>(&parsed);
        if (error != nullptr) submission.Diagnose(Where(read->name, error->line), true, error->what());
        if (error == nullptr) AddDocument(std::get<Document>(parsed), read->name, submission);
      }
    }
  }
  return absl::OkStatus();
}

absl::Status AddFlags(Submission& submission) {
  if (submission.arguments.operands().empty())
    return Invalid("give -f FILE, or spark-submit's flags and a jar or script");
  ASSIGN_OR_RETURN(const std::vector<const apis::ApiGroup*> groups, ChosenApplicationGroups(submission.arguments));
  ASSIGN_OR_RETURN(const Translation translation,
                   TranslateSparkSubmit(submission.arguments, *groups.front()->applications()));
  for (const std::string& warning : translation.warnings) submission.Diagnose("", false, warning);
  for (const std::string& word : submission.arguments.operands()) {
    if (word == "--dry-run")
      return Invalid("--dry-run after the jar or script would be the job's argument; put it before");
    if (word == "--wait")
      submission.Diagnose("", false, "--wait is the job's argument, since it comes after the jar or script");
  }
  AddDocument({.value = translation.manifest}, "", submission);
  return absl::OkStatus();
}

Task<absl::Status> CreateAll(Session* session, std::vector<Application> applications) {
  for (Application& application : applications) {
    kube::Resource resource = application.resource();
    resource.api_version = Text(At(application.object, "apiVersion"));
    // A manifest from `kubectl get -o yaml` has these fields, and the server refuses to create it with them.
    Json object = application.object;
    for (const char* key : {"resourceVersion", "uid"}) object["metadata"].erase(key);
    std::vector<std::string> warnings;
    absl::StatusOr<Json> created = co_await session->client->Create(
        resource.Path(application.run.ns.empty() ? session->ns : application.run.ns), object, &warnings);
    for (const std::string& warning : warnings) PrintNote("warning: " + warning);
    if (kube::IsNotServed(created.status())) co_return kube::NotServed(resource);
    if (kube::IsNameTaken(created.status()))
      co_return absl::AlreadyExistsError(application.run.name + " exists already; delete it, or choose another name");
    CO_RETURN_IF_ERROR(created.status());
    application = Application(*application.group, *std::move(created));
    if (!session->arguments.Has("--output")) CO_RETURN_IF_ERROR(Print(application.FullName() + " created\n"));
  }
  co_return co_await ReportCreated(session, std::move(applications));
}

absl::Status Submit(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(CheckNamespace(arguments));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait", "--validate"}));
  const std::string dry_run = arguments.Last("--dry-run");
  if (!dry_run.empty() && dry_run != "true" && dry_run != "client")
    return Invalid("--dry-run takes no value but client");
  const std::string ns = arguments.Has("--namespace") ? arguments.Last("--namespace") : "default";
  Submission submission = {arguments, manifest::Checker(apis::DefaultApiGroups(), ns, {})};
  RETURN_IF_ERROR(arguments.Has("--filename") ? AddFiles(submission) : AddFlags(submission));
  if (submission.errors > 0) return absl::FailedPreconditionError("nothing was submitted");
  if (submission.applications.empty()) return absl::NotFoundError("the input holds no SparkApplication");
  if (!dry_run.empty())
    return PrintApplications(submission.applications, arguments.Last("--output"), submission.applications.size() > 1);
  return InSession(arguments, [&](Session* session) { return CreateAll(session, submission.applications); });
}

}  // namespace

Command SubmitCommand() {
  std::vector<Flag> flags =
      WithClusterFlags({kFilesFlag,
                        kWaitFlag,
                        BooleanFlag("--dry-run", "Print the manifest, with no cluster"),
                        BooleanFlag("--validate", "With =false, leave every check to the cluster"),
                        {"--api", "", "NAME", "The API that the flags below become: apache, the default, or kubeflow"},
                        kOutputFlag});
  flags.append_range(SparkSubmitFlags());
  return {.name = "submit",
          .summary = "Start an application, from a manifest or from spark-submit's flags",
          .run = Submit,
          .flags = std::move(flags),
          .operands = Operands::kLast,
          .operands_help = "[JAR-OR-SCRIPT [ARGUMENT]...]"};
}

}  // namespace spark_operator::cli
