#include "operator/cli/manifest_check.h"

#include <algorithm>

#include "operator/apis/apache/advice.h"
#include "operator/apis/apache/cluster.h"
#include "operator/apis/apache/crds.h"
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

void Say(bool is_error, std::vector<std::string> texts, const Place& place, Verdict& verdict) {
  constexpr size_t kMost = 100;
  if (texts.size() > kMost) {
    texts[kMost] = absl::StrCat(texts.size() - kMost, " more are left out");
    texts.resize(kMost + 1);
  }
  for (const std::string& text : texts) verdict.diagnostics.push_back({is_error, place.LineOf(text), text});
}

}  // namespace

ManifestChecker::ManifestChecker(const std::string& operator_name, std::string ns, spark::TemplateReader read_template)
    : dialect_(operator_name),
      ns_(std::move(ns)),
      read_template_(std::move(read_template)),
      schemas_(apis::ApacheSchemas()) {}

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

  const auto schema = schemas_.find(kind);
  if (!version.starts_with("spark.apache.org") && !version.starts_with("sparkoperator.k8s.io") &&
      schema == schemas_.end())
    return;
  ++verdict.resources;
  if (version != "spark.apache.org/v1" && version != "spark.apache.org/v1beta1") {
    return fail("apiVersion: must be spark.apache.org/v1 or spark.apache.org/v1beta1; no other API is served");
  }
  if (schema == schemas_.end()) {
    return fail("kind: must be SparkApplication or SparkCluster" +
                DidYouMean(kind, {"SparkApplication", "SparkCluster"}));
  }
  CheckResource(object, schema->second, place, verdict);
}

void ManifestChecker::CheckResource(Json resource, const Json& schema, const Place& place, Verdict& verdict) const {
  DropNulls(resource);
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  for (schema::Finding& finding : schema::Check(resource, schema, "")) {
    (finding.kind == schema::Finding::Kind::kUnknownField ? warnings : errors).push_back(std::move(finding.text));
  }
  const bool is_cluster = Text(At(resource, "kind")) == apis::ClusterNames().kind;
  warnings.append_range((is_cluster ? apis::AdviseOnCluster : apis::AdviseOnApplication)(At(resource, "spec")));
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
  if (sentinel::IsSentinel(Text(At(metadata, "labels", sentinel::kLabel)))) return std::vector<Json>();

  if (Text(At(resource, "kind")) == apis::ClusterNames().kind) {
    ASSIGN_OR_RETURN(apis::ClusterObjects cluster,
                     apis::BuildCluster({ns, name, dialect_.names().operator_label.second}, spec));
    warnings.append_range(cluster.warnings);
    return std::move(cluster.objects);
  }
  ASSIGN_OR_RETURN(const spark::Submission submission,
                   dialect_.DecodeSubmission({ns, name, given("uid", kNoUid)}, spec));
  ASSIGN_OR_RETURN(spark::DriverObjects driver, spark::BuildDriver(submission, read_template_));
  warnings.append_range(driver.warnings);
  driver.companions.push_back(std::move(driver.pod));
  return std::move(driver.companions);
}

}  // namespace spark_operator::cli
