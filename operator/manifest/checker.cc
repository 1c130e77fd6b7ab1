#include "operator/manifest/checker.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "operator/apis/apache/advice.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/apis/apache/crds.h"
#include "operator/apis/kubeflow/advice.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/apis/kubeflow/crds.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/base/suggest.h"
#include "operator/schema/check.h"
#include "sentinel/health.h"

namespace spark_operator::cli {
namespace {

// In place of what the API server makes up.
constexpr const char* kGeneratedEnding = "xxxxx";
constexpr const char* kNoUid = "00000000-0000-0000-0000-000000000000";

absl::Status CheckMetadata(const Json& metadata, const std::string& name, const std::string& ns) {
  if (name.empty()) return Invalid("metadata.name: is required");
  if (!IsDnsSubdomain(name)) {
    return Invalid(
        "metadata.name: must be up to 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end");
  }
  if (!IsDnsLabel(ns)) return Invalid("metadata.namespace: is not the name of a namespace");
  const spark::Conf labels(TextMap(At(metadata, "labels")), "metadata.labels");
  const spark::Conf annotations(TextMap(At(metadata, "annotations")), "metadata.annotations");
  RETURN_IF_ERROR(labels.Labels("").status());
  return annotations.Annotations("").status();
}

bool IsKubeflows(const Json& resource) { return Text(At(resource, "apiVersion")).starts_with("sparkoperator.k8s.io"); }

std::vector<std::string_view> VersionsOf(std::string_view kind) {
  std::vector<std::string_view> versions;
  if (kind == "SparkApplication" || kind == apis::ClusterNames().kind)
    versions = {"spark.apache.org/v1", "spark.apache.org/v1beta1"};
  for (const apis::ApiNames* names :
       {&apis::kubeflow::ApplicationNames(), &apis::kubeflow::ScheduleNames(), &apis::kubeflow::ConnectNames()}) {
    if (kind == names->kind) versions.push_back(names->api_version);
  }
  return versions;
}

std::vector<std::string> Advise(const Json& resource) {
  const Json& spec = At(resource, "spec");
  const std::string& kind = Text(At(resource, "kind"));
  if (kind == apis::kubeflow::ScheduleNames().kind)
    return apis::kubeflow::Advise(At(spec, "template"), "spec.template");
  if (IsKubeflows(resource)) return apis::kubeflow::Advise(spec, "spec");
  return kind == apis::ClusterNames().kind ? apis::AdviseOnCluster(spec) : apis::AdviseOnApplication(spec);
}

absl::StatusOr<std::vector<Json>> Flatten(absl::StatusOr<spark::DriverObjects> driver,
                                          std::vector<std::string>& warnings) {
  RETURN_IF_ERROR(driver.status());
  warnings.append_range(driver->warnings);
  driver->companions.push_back(std::move(driver->pod));
  return std::move(driver->companions);
}

void Say(bool is_error, std::vector<std::string> texts, const Place& place, Verdict& verdict) {
  constexpr size_t kMost = 100;
  // The schema and the builder may both have found it.
  std::set<std::string> said;
  std::erase_if(texts, [&](const std::string& text) { return !said.insert(text).second; });
  if (texts.size() > kMost) {
    texts[kMost] = absl::StrCat(texts.size() - kMost, " more are left out");
    texts.resize(kMost + 1);
  }
  for (const std::string& text : texts) verdict.diagnostics.push_back({is_error, place.LineOf(text), text});
}

}  // namespace

ManifestChecker::ManifestChecker(const std::string& operator_name, std::string ns, spark::TemplateReader read_template,
                                 apis::kubeflow::Options kubeflow)
    : apache_(operator_name),
      kubeflow_(std::move(kubeflow)),
      ns_(std::move(ns)),
      read_template_(std::move(read_template)),
      apache_schemas_(apis::ApacheSchemas()),
      kubeflow_schemas_(apis::kubeflow::Schemas()) {}

Verdict ManifestChecker::Check(const Document& document) const {
  Verdict verdict;
  CheckObject(document.value, document.place, verdict);
  if (verdict.resources > 0) {
    for (const Place& key : document.repeated_keys) {
      verdict.diagnostics.push_back({false, key.line, key.key + ": is given twice, and the earlier has no effect"});
    }
  }
  std::ranges::stable_sort(verdict.diagnostics, {}, &Diagnostic::line);
  return verdict;
}

void ManifestChecker::CheckObject(const Json& object, const Place& place, Verdict& verdict) const {
  const auto fail = [&](const std::string& text) { verdict.diagnostics.push_back({true, place.LineOf(text), text}); };
  const std::string& version = Text(At(object, "apiVersion"));
  const std::string& kind = Text(At(object, "kind"));
  if (!object.is_object()) return fail("must be an object with apiVersion and kind");
  if (kind.empty() || version.empty()) return fail(kind.empty() ? "kind: is required" : "apiVersion: is required");
  if (kind.ends_with("List") && At(object, "items").is_array()) {
    const Place& items = *std::ranges::find_last(place.children, "items", &Place::key).begin();
    for (size_t i = 0; i < items.children.size(); ++i) CheckObject(At(object, "items")[i], items.children[i], verdict);
    return;
  }

  const bool is_apaches = version.starts_with("spark.apache.org");
  const bool is_known = apache_schemas_.contains(kind) || kubeflow_schemas_.contains(kind);
  if (!is_apaches && !IsKubeflows(object) && !is_known) return;
  ++verdict.resources;
  const std::map<std::string, Json>& schemas = IsKubeflows(object) ? kubeflow_schemas_ : apache_schemas_;
  const auto schema = schemas.find(kind);
  if (schema == schemas.end() && !is_known) {
    std::vector<std::string> kinds;
    kinds.reserve(schemas.size());
    for (const auto& [name, unused] : schemas) kinds.push_back(name);
    return fail(absl::StrCat("kind: must be ", absl::StrJoin(kinds, " or "), DidYouMean(kind, kinds)));
  }
  const std::vector<std::string_view> versions = VersionsOf(kind);
  if (!std::ranges::contains(versions, version)) return fail("apiVersion: must be " + absl::StrJoin(versions, " or "));
  CheckResource(object, schema->second, place, verdict);
}

void ManifestChecker::CheckResource(Json resource, const Json& schema, const Place& place, Verdict& verdict) const {
  DropNulls(resource);
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  for (schema::Finding& finding : schema::Check(resource, schema, "")) {
    (finding.kind == schema::Finding::Kind::kUnknownField ? warnings : errors).push_back(std::move(finding.text));
  }
  warnings.append_range(Advise(resource));
  if (errors.empty()) {
    const absl::StatusOr<std::vector<Json>> objects = Build(resource, warnings);
    if (objects.ok()) verdict.objects.append_range(*objects);
    if (!objects.ok()) errors.emplace_back(objects.status().message());
  }
  Say(/*is_error=*/true, std::move(errors), place, verdict);
  Say(/*is_error=*/false, std::move(warnings), place, verdict);
}

absl::StatusOr<std::vector<Json>> ManifestChecker::Build(const Json& resource,
                                                         std::vector<std::string>& warnings) const {
  const Json& metadata = At(resource, "metadata");
  const Json& spec = At(resource, "spec");
  const auto given = [&](const char* key, const std::string& otherwise) {
    return Text(At(metadata, key)).empty() ? otherwise : Text(At(metadata, key));
  };
  const std::string& stem = Text(At(metadata, "generateName"));
  const std::string name = given("name", stem.empty() ? "" : stem.substr(0, 58) + kGeneratedEnding);
  const std::string ns = given("namespace", ns_);
  RETURN_IF_ERROR(CheckMetadata(metadata, name, ns));
  const std::string& kind = Text(At(resource, "kind"));
  const apis::AttemptIdentity who = {
      .ns = ns, .name = name, .uid = given("uid", kNoUid), .labels = TextMap(At(metadata, "labels"))};
  if (kind == apis::kubeflow::ScheduleNames().kind) return BuildFirstRun(who, spec, warnings);
  if (kind == apis::kubeflow::ConnectNames().kind) {
    ASSIGN_OR_RETURN(const apis::kubeflow::ConnectObjects connect,
                     apis::kubeflow::BuildConnect(who, apis::kubeflow::DecodeConnectSpec(spec)));
    return std::vector<Json>{connect.service, connect.map, connect.pod};
  }
  if (sentinel::IsSentinel(Text(At(metadata, "labels", sentinel::kLabel)))) return std::vector<Json>();

  if (kind == apis::ClusterNames().kind) {
    ASSIGN_OR_RETURN(apis::ClusterObjects cluster, apis::BuildCluster({ns, name, apache_.names().operator_label.second},
                                                                      apis::DecodeClusterSpec(spec)));
    warnings.append_range(cluster.warnings);
    return std::move(cluster.objects);
  }
  if (IsKubeflows(resource)) return Flatten(kubeflow_.DecodeSpec(spec)->Build(who, read_template_), warnings);
  return Flatten(apache_.DecodeSpec(spec)->Build(who, read_template_), warnings);
}

// The run and its objects. Its time is that of the epoch, so that the output is the same every day.
absl::StatusOr<std::vector<Json>> ManifestChecker::BuildFirstRun(const apis::AttemptIdentity& who, const Json& spec,
                                                                 std::vector<std::string>& warnings) const {
  const apis::kubeflow::ScheduleSpec schedule = apis::kubeflow::DecodeScheduleSpec(spec);
  RETURN_IF_ERROR(apis::kubeflow::DecodeSchedule(schedule).status());
  const Json run = apis::kubeflow::BuildRun(who, schedule, absl::UnixEpoch(), kubeflow_.options());
  ASSIGN_OR_RETURN(std::vector<Json> objects,
                   Flatten(apis::kubeflow::BuildTemplate(kubeflow_, run, read_template_), warnings));
  objects.insert(objects.begin(), run);
  return objects;
}

}  // namespace spark_operator::cli
