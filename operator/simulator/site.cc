#include "operator/simulator/site.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace spark_operator::simulator {
namespace {

void DropReasons(Json& value) {
  if (!value.is_object()) return;
  if (value.contains("currentStateSummary")) value.erase("reason");
  for (Json& each : value) DropReasons(each);
}

Json AsVeleroRestoresIt(const Json& saved) {
  Json object = saved;
  Json& metadata = object["metadata"] = {{"name", NameOf(saved)}};
  for (const char* kept : {"labels", "annotations", "finalizers"}) metadata[kept] = At(saved, "metadata", kept);
  metadata["labels"]["velero.io/backup-name"] = "backup";
  metadata["labels"]["velero.io/restore-name"] = "restore";
  if (object.contains("spec")) object["spec"].erase("nodeName");
  return object;
}

using Backup = std::vector<std::pair<const kube::Resource*, ApiServer::StoredPtr>>;

void Restore(World& world, const Backup& backup) {
  Timeline& time = world.time;
  const bool restores_status = time.OneIn(2);
  const bool restores_pods = !time.OneIn(4);
  time.Trace(absl::StrCat("fault: restore, ", restores_status ? "with" : "without", " status"));
  world.was_restored = true;
  for (const kube::Resource* kind : kAllKinds) {
    if (kind == &kube::kClaims) continue;
    for (const ApiServer::StoredPtr& each : world.All(*kind))
      world.server.Erase(kind->Path(""), kube::Key(kNamespace, NameOf(each->object)));
  }
  absl::Duration delay = time.Between(0.1, 5);
  for (const auto& [kind, saved] : backup) {
    const bool is_skipped_pod =
        kind == &kube::kPods && (!restores_pods || !IsLive(saved->object) || IsUnlabelled(saved->object));
    if (kind == &kube::kClaims || IsDeleted(saved->object) || is_skipped_pod) continue;
    time.After(delay += time.Between(0.01, 0.3), [&world, kind, saved, restores_status] {
      const bool has_status =
          restores_status && kind->api_version.contains("spark") && saved->object.contains("status");
      if (!world.Create(*kind, AsVeleroRestoresIt(saved->object)) || !has_status) return;
      world.time.After(world.time.Between(0.01, 1.5), [&world, kind, saved] {
        world.Patch(*kind, NameOf(saved->object), {{"status", At(saved->object, "status")}}, "status");
      });
    });
  }
}

}  // namespace

void PruneAsUpstream(World* world) {
  world->server.AddAdmission([](const Call& call, Json& object) -> std::optional<kube::Response> {
    constexpr std::string_view kUpstreams[] = {"applicationState",
                                               "currentAttemptSummary",
                                               "currentState",
                                               "driverInfo",
                                               "executionAttempts",
                                               "executorState",
                                               "lastSubmissionAttemptTime",
                                               "previousAttemptSummary",
                                               "sparkApplicationId",
                                               "stateTransitionHistory",
                                               "submissionAttempts",
                                               "submissionID",
                                               "terminationTime"};
    const std::string& collection = call.target.collection;
    const bool prunes = collection.ends_with("/sparkapplications") || collection.ends_with("/sparkclusters");
    if (prunes && call.target.subresource == "status") {
      std::erase_if(object["status"].get_ref<Json::object_t&>(),
                    [&](const auto& field) { return !std::ranges::contains(kUpstreams, field.first); });
      DropReasons(object["status"]);
    }
    return std::nullopt;
  });
}

void AddPolicyAgainst(World* world, const std::string& resource) {
  struct Rule {
    std::string_view method;
    std::string_view kinds;  // The end of the collection's path.
    std::string_view subresource;
    std::string_view stripped;  // What it takes out of the write. Otherwise it refuses.
  };
  constexpr Rule kRules[] = {{"POST", "/pods"},
                             {"POST", "/services"},
                             {"POST", "/configmaps"},
                             {"POST", "/statefulsets"},
                             {"POST", "/sparkapplications"},
                             {"PATCH", "/sparkapplications"},
                             {"PATCH", "", "status"},
                             {"PATCH", "/pods"},
                             {"DELETE", "/pods"},
                             {"DELETE", ""},
                             {"", "/pods", "", "labels"},
                             {"PATCH", "/sparkapplications", "", "finalizers"},
                             {"PATCH", "", "status", "status"}};
  constexpr int kCodes[] = {400, 403, 404, 409, 413, 422, 429, 500};
  const Rule rule = kRules[world->time.Below(std::ssize(kRules))];
  const int code = kCodes[world->time.Below(std::ssize(kCodes))];
  world->time.Trace(absl::StrCat("fault: a policy against ", resource, ": ", rule.method, " ", rule.kinds, " ",
                                 rule.subresource, " ",
                                 rule.stripped.empty() ? absl::StrCat(code) : absl::StrCat("strips ", rule.stripped)));
  world->refused_resource = resource;
  world->server.AddAdmission([world, rule, code](const Call& call, Json& object) -> std::optional<kube::Response> {
    const Target& target = call.target;
    const bool applies = call.by == Call::By::kOperator && ResourceOf(NameOf(object)) == world->refused_resource &&
                         call.method.starts_with(rule.method) && target.collection.ends_with(rule.kinds) &&
                         target.subresource == rule.subresource;
    if (!applies) return std::nullopt;
    if (rule.stripped.empty()) {
      return ApiServer::Failure(code, code == 409 ? "Conflict" : "", NameOf(object),
                                R"(admission webhook "site" denied the request: no)");
    }
    if (rule.stripped == "finalizers") object["metadata"].erase("finalizers");
    if (rule.stripped == "status")
      object = world->server.Find(target.collection, kube::Key(target.ns, target.name))->object;
    if (rule.stripped == "labels") {
      for (const char* label : {"spark.operator/name", "sparkoperator.k8s.io/launched-by-spark-operator"})
        object["metadata"]["labels"].erase(label);
    }
    return std::nullopt;
  });
}

void BackUpAndRestore(World* world) {
  Backup backup;
  for (const kube::Resource* kind : kAllKinds) {
    for (const ApiServer::StoredPtr& each : world->All(*kind)) backup.emplace_back(kind, each);
  }
  world->time.After(world->time.Between(0, 20), [world, backup] { Restore(*world, backup); });
}

}  // namespace spark_operator::simulator
