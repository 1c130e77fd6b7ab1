// submit: from files or from spark-submit's flags. Nothing is created unless everything passes the check.

#include "operator/base/manifest_file.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/cli/commands.h"
#include "operator/cli/follow.h"
#include "operator/cli/setup.h"
#include "operator/cli/spark_submit.h"
#include "operator/kube/api_error.h"
#include "operator/manifest/checker.h"
#include "operator/manifest/paths.h"

namespace spark_operator::cli {
namespace {

struct Gathered {
  const Arguments& arguments;
  const ManifestChecker checker;
  std::vector<Job> jobs;
  int errors = 0;

  void Say(const std::string& where, bool is_error, std::string_view text) {
    errors += is_error ? 1 : 0;
    Remark(absl::StrCat(where, is_error ? "error: " : "warning: ", text));
  }
};

std::string Where(const std::string& file, int line) { return file.empty() ? "" : absl::StrCat(file, ":", line, ": "); }

void AddObject(const Json& object, const std::string& where, Gathered& all) {
  if (Text(At(object, "kind")).ends_with("List") && At(object, "items").is_array()) {
    for (const Json& item : At(object, "items")) AddObject(item, where, all);
    return;
  }
  const std::string& version = Text(At(object, "apiVersion"));
  const auto api = std::ranges::find_if(Apis(), [&](const Api& each) {
    const std::string_view own = each.resource().api_version;
    return version.starts_with(own.substr(0, own.find('/') + 1)) && At(object, "kind") == "SparkApplication";
  });
  if (api == Apis().end()) return all.Say(where, true, "kind: submit takes only SparkApplications; use kubectl apply");
  if (!At(object, "metadata").is_object()) return all.Say(where, true, "metadata: is required");
  Job& job = all.jobs.emplace_back(*api, object);
  const std::string ns = all.arguments.Last("--namespace");
  if (!ns.empty() && !job.meta.ns.empty() && job.meta.ns != ns)
    return all.Say(where, true, absl::StrCat("metadata.namespace: is ", job.meta.ns, ", but --namespace is ", ns));
  if (!ns.empty()) job.object["metadata"]["namespace"] = job.meta.ns = ns;
}

void AddDocument(const Document& document, const std::string& file, Gathered& all) {
  const int errors = all.errors;
  if (all.arguments.IsOn("--validate", true)) {
    for (const Diagnostic& each : all.checker.Check(document).diagnostics)
      all.Say(Where(file, each.line), each.is_error, each.text);
  }
  if (all.errors == errors) AddObject(document.value, Where(file, document.place.line), all);
}

absl::Status AddFiles(Gathered& all) {
  if (!all.arguments.operands().empty()) return Invalid("give -f, or a jar or script, but not both");
  for (const Flag& flag : SparkSubmitFlags()) {
    if (all.arguments.Has(flag.name)) return Invalid(flag.name, " has no effect beside -f; put it in the manifest");
  }
  for (const std::string& path : all.arguments.All("--filename")) {
    ASSIGN_OR_RETURN(const std::vector<std::string> files, FilesAt(path));
    for (const std::string& file : files) {
      const absl::StatusOr<NamedBytes> read = ReadManifest(file);
      if (!read.ok()) return Invalid(read.status().message());
      for (const ParsedDocument& parsed : ReadDocuments(read->bytes)) {
        const auto* error = std::get_if<DocumentError>(&parsed);
        if (error != nullptr) all.Say(Where(read->name, error->line), true, error->what());
        if (error == nullptr) AddDocument(std::get<Document>(parsed), read->name, all);
      }
    }
  }
  return absl::OkStatus();
}

absl::Status AddFlags(Gathered& all) {
  if (all.arguments.operands().empty()) return Invalid("give -f FILE, or spark-submit's flags and a jar or script");
  ASSIGN_OR_RETURN(const std::span<const Api> apis, ChosenApis(all.arguments));
  ASSIGN_OR_RETURN(const Translation translation, TranslateSparkSubmit(all.arguments, apis.front()));
  for (const std::string& warning : translation.warnings) all.Say("", false, warning);
  for (const std::string& word : all.arguments.operands()) {
    if (word == "--dry-run")
      return Invalid("--dry-run after the jar or script would be the job's argument; put it before");
    if (word == "--wait") all.Say("", false, "--wait is the job's argument, since it comes after the jar or script");
  }
  AddDocument({.value = translation.manifest}, "", all);
  return absl::OkStatus();
}

Task<absl::Status> CreateAll(Session* session, std::vector<Job> jobs) {
  for (Job& job : jobs) {
    kube::Resource resource = job.api->resource();
    resource.api_version = Text(At(job.object, "apiVersion"));
    // What `kubectl get -o yaml` leaves in a manifest would be refused.
    Json object = job.object;
    for (const char* key : {"resourceVersion", "uid"}) object["metadata"].erase(key);
    std::vector<std::string> warnings;
    absl::StatusOr<Json> created = co_await session->client->Create(
        resource.Path(job.meta.ns.empty() ? session->ns : job.meta.ns), object, &warnings);
    for (const std::string& warning : warnings) Remark("warning: " + warning);
    if (kube::IsNotServed(created.status())) co_return kube::NotServed(resource);
    if (kube::IsNameTaken(created.status()))
      co_return absl::AlreadyExistsError(job.meta.name + " exists already; delete it, or choose another name");
    CO_RETURN_IF_ERROR(created.status());
    job = Job(*job.api, *std::move(created));
    if (!session->arguments.Has("--output")) CO_RETURN_IF_ERROR(Print(job.FullName() + " created\n"));
  }
  co_return co_await ReportCreated(session, std::move(jobs));
}

}  // namespace

absl::Status Submit(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  RETURN_IF_ERROR(CheckNamespace(arguments));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--wait", "--validate"}));
  const std::string dry_run = arguments.Last("--dry-run");
  if (!dry_run.empty() && dry_run != "true" && dry_run != "client")
    return Invalid("--dry-run takes no value but client");
  const std::string ns = arguments.Has("--namespace") ? arguments.Last("--namespace") : "default";
  Gathered all = {arguments, ManifestChecker("spark-kubernetes-operator", ns, {})};
  RETURN_IF_ERROR(arguments.Has("--filename") ? AddFiles(all) : AddFlags(all));
  if (all.errors > 0) return absl::FailedPreconditionError("nothing was submitted");
  if (all.jobs.empty()) return absl::NotFoundError("the input holds no SparkApplication");
  if (!dry_run.empty()) return PrintJobs(all.jobs, arguments.Last("--output"), all.jobs.size() > 1);
  return InSession(arguments, [&](Session* session) { return CreateAll(session, all.jobs); });
}

}  // namespace spark_operator::cli
