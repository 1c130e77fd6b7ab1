#include "operator/controllers/kueue/pod_sets.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/spark/demand.h"
#include "operator/spark/pod_additions.h"

namespace spark_operator::controllers {
namespace {

Json Only(const Json& object, std::initializer_list<const char*> keys) {
  Json kept = Json::object();
  for (const char* key : keys) {
    if (const Json& value = At(object, key); !value.is_null()) kept[key] = value;
  }
  return kept;
}

Json WhereItMayRun(const Json& pod_spec) {
  return Only(pod_spec, {"affinity", "nodeSelector", "overhead", "priorityClassName", "resourceClaims", "resources",
                         "runtimeClassName", "tolerations"});
}

Json SizesOf(const Json& pod_sets) {
  Json sizes = Json::array();
  for (const Json& set : Items(pod_sets))
    sizes.push_back({At(set, "name"), At(set, "count"), spark::DemandOfPods(At(set, "template", "spec"), 1).requests});
  return sizes;
}

std::set<std::string> FlavorsOf(const Json& assignment) {
  std::set<std::string> names;
  for (const auto& [resource, flavor] : TextMap(At(assignment, "flavors"))) names.insert(flavor);
  return names;
}

// Each with the name of its source.
std::vector<std::pair<std::string, Json>> AdditionsFor(const std::string& role, const Json& status,
                                                       const std::map<std::string, Json>& flavors) {
  std::vector<std::pair<std::string, Json>> all;
  for (const std::string& name : FlavorsOf(FindItem(At(status, "admission", "podSetAssignments"), "name", role))) {
    const Json& flavor = At(flavors.at(name), "spec");
    Json additions;
    additions["spec"] = {{"nodeSelector", At(flavor, "nodeLabels")}, {"tolerations", At(flavor, "tolerations")}};
    all.emplace_back("the ResourceFlavor " + name, std::move(additions));
  }
  for (const Json& check : Items(At(status, "admissionChecks"))) {
    const Json& update = FindItem(At(check, "podSetUpdates"), "name", role);
    Json additions;
    additions["metadata"] = Only(update, {"labels", "annotations"});
    additions["spec"] = Only(update, {"nodeSelector", "tolerations"});
    all.emplace_back("the AdmissionCheck " + Text(At(check, "name")), std::move(additions));
  }
  return all;
}

}  // namespace

void PodSets::Add(std::string_view role, int64_t count, const Json& pod_template) {
  const Json& given = At(pod_template, "spec");
  Json spec = WhereItMayRun(given);
  spec.update(Only(given, {"restartPolicy", "schedulerName", "topologySpreadConstraints"}));
  for (const char* kind : {"containers", "initContainers"}) {
    for (const Json& container : Items(At(given, kind)))
      spec[kind].push_back(Only(container, {"name", "image", "resources", "restartPolicy"}));
  }
  Json& set = list.emplace_back();
  set["name"] = role;
  set["count"] = count;
  set["template"]["metadata"] = Only(At(pod_template, "metadata"), {"labels", "annotations"});
  set["template"]["spec"] = std::move(spec);
}

int64_t CountPods(const Json& pod_sets) {
  int64_t pods = 0;
  for (const Json& set : Items(pod_sets))
    pods += std::clamp<int64_t>(Integer(At(set, "count")).value_or(0), 0, INT32_MAX);
  return pods;
}

std::string SizeDigest(const Json& pod_sets) { return HexSha256(Dump(SizesOf(pod_sets))).substr(0, 16); }

std::string PodSetsDigest(const Json& pod_sets) {
  Json all = SizesOf(pod_sets);
  for (const Json& set : Items(pod_sets)) all.push_back(WhereItMayRun(At(set, "template", "spec")));
  return HexSha256(Dump(all)).substr(0, 16);
}

std::string PriorityClassOf(const Json& pod_sets) {
  for (const Json& set : Items(pod_sets)) {
    if (const std::string& name = Text(At(set, "template", "spec", "priorityClassName")); !name.empty()) return name;
  }
  return "";
}

std::vector<std::string> AssignedFlavors(const Json& status) {
  std::set<std::string> names;
  for (const Json& assignment : Items(At(status, "admission", "podSetAssignments"))) names.merge(FlavorsOf(assignment));
  return {names.begin(), names.end()};
}

absl::StatusOr<Json> PlacementOf(const Json& workload, const std::map<std::string, Json>& flavors) {
  Json placement = Json::object();
  for (const Json& set : Items(At(workload, "spec", "podSets"))) {
    const std::string& role = Text(At(set, "name"));
    Json pods = At(set, "template");
    Json added;
    for (const auto& [source, additions] : AdditionsFor(role, At(workload, "status"), flavors)) {
      RETURN_IF_ERROR(Within(absl::StrCat("Kueue admitted the ", role, " with ", source, ", which does not fit it"),
                             spark::AddToTemplate(additions, pods)));
      RETURN_IF_ERROR(spark::AddToTemplate(additions, added));
    }
    if (!added.is_null()) placement[role] = std::move(added);
  }
  return placement;
}

}  // namespace spark_operator::controllers
