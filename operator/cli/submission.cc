#include "operator/cli/submission.h"

#include "operator/apis/registry/registry.h"
#include "operator/base/environment.h"
#include "operator/base/manifest_file.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"
#include "operator/cli/spark_submit.h"
#include "operator/cli/submit/credentials.h"
#include "operator/cli/submit/properties.h"
#include "operator/cli/submit/sizing.h"
#include "operator/manifest/checker.h"
#include "operator/manifest/paths.h"
#include "operator/report/job.h"
#include "operator/spark/submitter.h"

namespace spark_operator::cli {
namespace {

std::string Where(const std::string& file, int line) { return file.empty() ? "" : absl::StrCat(file, ":", line, ": "); }

bool IsList(const Json& object) { return Text(At(object, "kind")).ends_with("List") && At(object, "items").is_array(); }

// Null unless it is an application.
const apis::ApiGroup* GroupOf(const Json& object) {
  for (const apis::ApiGroup& group : apis::DefaultApiGroups()) {
    if (group.applications() != nullptr &&
        Text(At(object, "apiVersion")).starts_with(absl::StrCat(group.domain, "/")) &&
        Text(At(object, "kind")) == ApplicationResource(group).kind)
      return &group;
  }
  return nullptr;
}

// Applies --name, --conf and the arguments. A manifest of the wrong shape is left for the check to report.
void Override(const Arguments& arguments, const StringMap& conf, Json& object) {
  if (IsList(object)) {
    for (Json& item : object["items"]) Override(arguments, conf, item);
  }
  const apis::ApiGroup* group = GroupOf(object);
  const auto takes_fields = [](const Json& part) { return part.is_object() || part.is_null(); };
  if (group == nullptr || !takes_fields(At(object, "metadata")) || !At(object, "spec").is_object()) return;
  if (arguments.Has("--name")) object["metadata"]["name"] = arguments.Last("--name");
  Json& spec = object["spec"];
  if (arguments.has_separator()) spec[group->applications()->arguments_field] = arguments.operands();
  for (const char* part : {"sparkConf", "driver", "executor"}) {
    if (!takes_fields(At(spec, part))) return;
  }
  if (arguments.Has("--name") && At(spec, "sparkConf").is_object()) {
    spec["sparkConf"].erase(spark::kAppNameProperty);
    if (spec["sparkConf"].contains("spark.app.name")) spec["sparkConf"]["spark.app.name"] = arguments.Last("--name");
  }
  for (const auto& [key, value] : conf) group->applications()->set_property(spec, key, value);
}

absl::Status ReadFilesToSubmit(const Arguments& arguments, SubmitInput& input) {
  if (!arguments.operands().empty() && !arguments.has_separator())
    return Invalid("give -f, or a jar or script, but not both");
  for (const Flag& flag : SparkSubmitFlags()) {
    if (arguments.Has(flag.name) && flag.name != "--name" && flag.name != "--conf")
      return Invalid(flag.name, " has no effect beside -f; put it in the manifest, or use --conf");
  }
  ASSIGN_OR_RETURN(const StringMap conf, ConfAssignments(arguments));
  for (const std::string& path : arguments.All("--filename")) {
    ASSIGN_OR_RETURN(const std::vector<std::string> files, manifest::FilesAt(path));
    for (const std::string& file : files) {
      const absl::StatusOr<manifest::ManifestFile> read = manifest::ReadManifest(file);
      if (!read.ok()) return Invalid(read.status().message());
      for (ParsedDocument& parsed : ReadDocuments(read->bytes)) {
        if (auto* document = std::get_if<Document>(&parsed)) Override(arguments, conf, document->value);
        input.items.push_back({read->name, std::move(parsed)});
      }
    }
  }
  return absl::OkStatus();
}

absl::Status ReadFlagsToSubmit(const Arguments& arguments, SubmitInput& input) {
  if (arguments.operands().empty()) return Invalid("give -f FILE, or spark-submit's flags and a jar or script");
  ASSIGN_OR_RETURN(const std::vector<const apis::ApiGroup*> groups, ChosenApplicationGroups(arguments));
  ASSIGN_OR_RETURN(input.translation,
                   TranslateSparkSubmit(arguments, *groups.front()->applications(), ProcessEnvironment()));
  if (arguments.Has("--verbose")) {
    for (const std::string& source : input.translation->sources) PrintNote("using " + source);
  }
  for (const std::string& warning : input.translation->warnings) PrintNote("warning: " + warning);
  for (const std::string& word : arguments.operands()) {
    if (arguments.has_separator()) break;
    if (word == "--dry-run")
      return Invalid("--dry-run after the jar or script would be the job's argument; put it before");
    if (word == "--wait") PrintNote("warning: --wait is the job's argument, since it comes after the jar or script");
  }
  return absl::OkStatus();
}

void AddNamespaces(const Json& object, const std::string& otherwise, std::set<std::string>& names) {
  for (const Json& item : Items(At(object, "items"))) AddNamespaces(item, otherwise, names);
  const std::string& own = Text(At(object, "metadata", "namespace"));
  if (GroupOf(object) != nullptr) names.insert(own.empty() ? otherwise : own);
}

class SubmissionCheck {
 public:
  SubmissionCheck(const Arguments& arguments, const SubmitInput& input, const manifest::KnownPolicies& policies,
                  const std::string& ns)
      : arguments_(arguments), input_(input), policies_(policies), ns_(ns) {}

  absl::StatusOr<Submission> Run(const std::vector<SubmitInput::Item>& items) && {
    for (const auto& [file, parsed] : items) {
      if (const auto* error = std::get_if<DocumentError>(&parsed)) {
        Diagnose(Where(file, error->line), true, error->what());
      } else {
        AddDocument(std::get<Document>(parsed), file);
      }
    }
    if (errors_ > 0) return absl::FailedPreconditionError("nothing was submitted");
    if (out_.applications.empty()) return absl::NotFoundError("the input holds no SparkApplication");
    if (out_.applications.size() > 1 && arguments_.Has("--name"))
      return Invalid("--name: the input holds several applications");
    AssignFiles();
    return std::move(out_);
  }

 private:
  void Diagnose(const std::string& where, bool is_error, std::string_view text) {
    errors_ += is_error ? 1 : 0;
    PrintNote(absl::StrCat(where, is_error ? "error: " : "warning: ", text));
  }

  void AddObject(const Json& object, const std::string& where) {
    if (IsList(object)) {
      for (const Json& item : At(object, "items")) AddObject(item, where);
      return;
    }
    const apis::ApiGroup* group = GroupOf(object);
    if (group == nullptr && (At(object, "kind") != "ConfigMap" || At(object, "apiVersion") != "v1"))
      return Diagnose(where, true, "kind: submit takes only SparkApplications and ConfigMaps; use kubectl apply");
    if (!At(object, "metadata").is_object()) return Diagnose(where, true, "metadata: is required");
    if (group == nullptr && !IsDnsSubdomain(Text(At(object, "metadata", "name"))))
      return Diagnose(where, true, "metadata.name: must be a valid name of a ConfigMap");
    const std::string& own_ns = Text(At(object, "metadata", "namespace"));
    const std::string ns = arguments_.Last("--namespace");
    if (!ns.empty() && !own_ns.empty() && own_ns != ns)
      return Diagnose(where, true, absl::StrCat("metadata.namespace: is ", own_ns, ", but --namespace is ", ns));
    Json placed = object;
    if (!ns.empty()) placed["metadata"]["namespace"] = ns;
    if (group == nullptr) return out_.config_maps.push_back(std::move(placed));
    out_.applications.push_back({SparkResource(*group, std::move(placed))});
  }

  void RemoveCredentials(Json& object, const std::string& where) {
    if (IsList(object)) {
      for (Json& item : object["items"]) RemoveCredentials(item, where);
    }
    if (GroupOf(object) == nullptr) return;
    const absl::StatusOr<std::vector<std::string>> warnings = DropCredentials(object);
    if (!warnings.ok()) return Diagnose(where, true, warnings.status().message());
    for (const std::string& warning : *warnings) Diagnose(where, false, warning);
  }

  void SetSizing(Json& object, const std::string& where) {
    if (IsList(object)) {
      for (Json& item : object["items"]) SetSizing(item, where);
    }
    const apis::ApiGroup* group = GroupOf(object);
    if (group == nullptr) return;
    SetSizingFields(input_.sizing, object);
    if (Text(At(object, "metadata", "name")).empty())
      ShareSizingKey(report::JobByName(*group, object), policies_, ns_, object);
    if (input_.sizing.contains("key") && !input_.sizing.contains("mode") && !MayBeSized(object, policies_, ns_))
      Diagnose(where, false, "--sizing-key: nothing turns sizing on; add --sizing Recommend or --sizing Auto");
  }

  void AddDocument(Document document, const std::string& file) {
    const int errors = errors_;
    SetSizing(document.value, Where(file, document.location.line));
    RemoveCredentials(document.value, Where(file, document.location.line));
    if (errors_ == errors && arguments_.IsOn("--validate", true)) {
      for (const manifest::Diagnostic& each : input_.checker.Check(document).diagnostics)
        Diagnose(Where(file, each.line), each.is_error, each.text);
    }
    if (errors_ == errors) AddObject(document.value, Where(file, document.location.line));
  }

  // A ConfigMap that an application names as its submitted files becomes that application's own.
  void AssignFiles() {
    const auto is_files_of = [](const Json& map, const NewApplication& each) {
      const Json& application = each.application.object;
      return At(map, "metadata", "name") == SubmittedFilesOf(application) &&
             At(map, "metadata", "namespace") == At(application, "metadata", "namespace");
    };
    std::erase_if(out_.config_maps, [&](const Json& map) {
      bool is_owned = false;
      for (NewApplication& each : out_.applications) {
        if (is_files_of(map, each)) each.files = map;
        is_owned = is_owned || is_files_of(map, each);
      }
      return is_owned;
    });
  }

  const Arguments& arguments_;
  const SubmitInput& input_;
  const manifest::KnownPolicies& policies_;
  const std::string& ns_;
  Submission out_;
  int errors_ = 0;
};

}  // namespace

std::set<std::string> SubmitInput::Namespaces(const std::string& otherwise) const {
  std::set<std::string> names;
  if (translation) AddNamespaces(translation->manifest, otherwise, names);
  for (const Item& item : items) {
    if (const auto* document = std::get_if<Document>(&item.parsed)) AddNamespaces(document->value, otherwise, names);
  }
  return names;
}

absl::StatusOr<SubmitInput> ReadSubmitInput(const Arguments& arguments) {
  SubmitInput input = {.checker = manifest::Checker(apis::DefaultApiGroups(), "", {})};
  ASSIGN_OR_RETURN(input.sizing, SizingFields(arguments));
  RETURN_IF_ERROR(arguments.Has("--filename") ? ReadFilesToSubmit(arguments, input)
                                              : ReadFlagsToSubmit(arguments, input));
  return input;
}

absl::StatusOr<Submission> CheckSubmission(const Arguments& arguments, SubmitInput& input, const std::string& ns,
                                           const manifest::KnownPolicies& policies) {
  input.checker.SetNamespace(ns);
  input.checker.SetPolicies(policies);
  SubmissionCheck check(arguments, input, policies, ns);
  if (!input.translation) return std::move(check).Run(input.items);

  std::vector<std::string> unused;
  apis::native::Policies selected = policies.For(*input.Namespaces(ns).begin(), Json(), unused);
  std::erase_if(selected.all, [](const apis::native::PolicyPtr& each) { return each->is_stand_in; });
  ASSIGN_OR_RETURN(Json manifest, input.translation->manifest_under(selected, policies.is_partial));
  std::vector<SubmitInput::Item> items;
  if (!input.translation->files.is_null()) items.push_back({"", Document{.value = input.translation->files}});
  items.push_back({"", Document{.value = std::move(manifest)}});
  return std::move(check).Run(items);
}

}  // namespace spark_operator::cli
