#include <nlohmann/json.hpp>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "operator/apis/registry/registry.h"
#include "operator/base/manifest_file.h"
#include "operator/base/yaml.h"
#include "operator/fuzz/targets.h"
#include "operator/manifest/checker.h"
#include "steps/application/steps.h"

namespace spark_operator::fuzz {
namespace {

absl::StatusOr<std::string> NoTemplate(const std::string& /*path*/) { return absl::NotFoundError("no such file"); }

std::vector<const apis::Dialect*> Dialects() {
  std::vector<const apis::Dialect*> dialects;
  for (const apis::ApiGroup& group : apis::DefaultApiGroups()) {
    if (const apis::ApplicationRole* role = group.applications()) dialects.push_back(role->dialect.get());
  }
  return dialects;
}

// From lines such as driver/env/0/name "x". Mutating JSON itself would mostly break its syntax.
Json Assemble(std::string_view input) {
  constexpr size_t kMaxSteps = 12;
  Json whole = Json::object();
  for (const std::string_view line : absl::StrSplit(input, '\n', absl::SkipEmpty())) {
    const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(line, absl::MaxSplits(' ', 1));
    Json* place = &whole;
    for (const std::string_view step : absl::StrSplit(parts.first, absl::MaxSplits('/', kMaxSteps))) {
      const bool is_index = place != &whole && step.size() == 1 && step[0] >= '0' && step[0] <= '3';
      if (is_index ? !place->is_array() : !place->is_object()) *place = nullptr;
      place = is_index ? &(*place)[step[0] - '0'] : &(*place)[std::string(step)];
    }
    *place = ParseJson(parts.second).value_or(Json(parts.second));
  }
  return ParseJson(Dump(whole)).value();  // As the server would send it: in UTF-8.
}

// As `validate` and `render` do.
void TryManifest(std::string_view input) {
  static const manifest::Checker checker(apis::DefaultApiGroups(), "default", NoTemplate);
  for (const ParsedDocument& parsed : ReadDocuments(std::string(input))) {
    const auto* document = std::get_if<Document>(&parsed);
    if (document == nullptr) continue;
    for (const Json& object : checker.Check(*document).objects) CHECK(!WriteYaml(object).empty());
  }
}

// With no schema in front, since a cluster may have any.
void TrySpec(std::string_view input) {
  const Json spec = Assemble(input);
  const apis::Dialect* dialect = Dialects()[spec.contains("type") ? 1 : 0];
  const auto objects =
      dialect->DecodeSpec(spec)->Build({.ns = "ns", .name = "job", .uid = "uid", .raises = {1, 1}}, NoTemplate);
  CHECK(objects.ok() || objects.status().message().contains("spec")) << "names no field: " << objects.status();
}

// Whatever someone has written into status, a decision follows and can be written down.
void TryStatus(std::string_view input) {
  const Json resource = Assemble(input);
  const Json& stored = At(resource, "status");
  for (const apis::Dialect* dialect : Dialects()) {
    const steps::Snapshot snapshot = {.now = absl::FromUnixSeconds(1'800'000'000),
                                      .app = dialect->DecodeSpec(At(resource, "spec"))->policy(),
                                      .status = dialect->DecodeStatus(stored),
                                      .driver_is_absent = true,
                                      .companions_deleted = true};
    dialect->Summarize(stored);
    dialect->EncodeStatus(snapshot.app, steps::Decide(snapshot).status, {1, "uid", snapshot.now}, stored);
  }
}

}  // namespace

std::map<std::string_view, Target> ResourceTargets() {
  return {{"manifest", TryManifest}, {"spec", TrySpec}, {"status", TryStatus}};
}

}  // namespace spark_operator::fuzz
