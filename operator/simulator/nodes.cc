#include "operator/simulator/nodes.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "operator/simulator/sizing.h"

namespace spark_operator::simulator {
namespace {

constexpr const char* kNodeNames[] = {"node-a", "node-b"};

Json Condition(std::string_view type, std::string_view status, absl::Time at, std::string_view reason = "") {
  return {{"type", type}, {"status", status}, {"lastTransitionTime", FormatTimestamp(at)}, {"reason", reason}};
}

// The pod's conditions, with this one in place of any of its type.
Json WithCondition(const Json& pod, const Json& condition) {
  Json patch;
  Json& conditions = patch["status"]["conditions"] = Json::array({condition});
  for (const Json& other : Items(At(pod, "status", "conditions"))) {
    if (At(other, "type") != At(condition, "type")) conditions.push_back(other);
  }
  return patch;
}

Json ContainerStatus(const Json& container, std::optional<int> exit_code, absl::Time now) {
  Json status = {{"name", At(container, "name")}, {"ready", !exit_code}};
  if (exit_code) status["state"]["terminated"] = {{"exitCode", *exit_code}, {"finishedAt", FormatTimestamp(now)}};
  return status;
}

}  // namespace

Nodes::Nodes(World* world) : world_(*world) {
  for (const char* node : kNodeNames) ReportNode(node, true);
  world_.server.AddListener([this](const ApiServer::Change& change, const Call&) { OnChange(change); });
}

void Nodes::OnChange(const ApiServer::Change& change) {
  Timeline& time = world_.time;
  const bool may_leave_orphans =
      !change.after || At(change.after->object, "metadata", "ownerReferences") !=
                           (change.before ? At(change.before->object, "metadata", "ownerReferences") : Json());
  if (may_leave_orphans && !std::exchange(garbage_is_due_, true))
    time.After(time.Between(1, 10), [this] { CollectGarbage(); });
  const bool was_live_driver = change.collection.ends_with("/pods") && change.before &&
                               IsDriver(change.before->object) && IsLive(change.before->object);
  if (world_.installation.max_cores > 0 && was_live_driver && (!change.after || !IsLive(change.after->object)))
    StopExecutorsOf(UidOf(change.before->object));
  if (!change.after) return;
  const Json& object = change.after->object;
  if (change.collection.ends_with("/statefulsets") &&
      At(object, "status", "readyReplicas") != At(object, "spec", "replicas")) {
    time.After(time.Between(1, 5), [this, set = change.after] {
      if (const StoredPtr now = world_.Refresh(kube::kStatefulSets, set->object))
        world_.Patch(kube::kStatefulSets, NameOf(now->object),
                     {{"status", {{"readyReplicas", At(now->object, "spec", "replicas")}}}}, "status");
    });
  }
  if (!change.collection.ends_with("/pods")) return;
  if (IsGated(object)) return;
  if (!change.before || IsGated(change.before->object))
    return AsKubelet(change.after, time.Between(0.1, 4), std::bind_front(&Nodes::Start, this));
  const Json& before = change.before->object;
  if (IsDeleted(object) && !IsDeleted(before)) {
    PodTruth& truth = world_.pods[UidOf(object)];
    // If a sidecar runs on, the pod's last state does not show when its deletion began.
    const absl::Duration doubt = absl::Seconds(At(before, "status", "phase") == "Running" ? 41 : 1);
    truth.is_tie = truth.fate != PodTruth::Fate::kOpen && time.now() < truth.ended_at + doubt;
    if (truth.fate == PodTruth::Fate::kOpen) truth.fate = PodTruth::Fate::kDisrupted;
    AsKubelet(change.after, time.Between(1, 8), std::bind_front(&Nodes::StopDeleted, this));
  }
  if (At(object, "spec", "activeDeadlineSeconds") != At(before, "spec", "activeDeadlineSeconds"))
    StopAtDeadline(change.after);
}

void Nodes::StopAtDeadline(const StoredPtr& pod) {
  AsKubelet(pod, world_.time.Between(1, 3), [this](const Json& now) { Exit(now, 143, true); });
}

void Nodes::AsKubelet(const StoredPtr& pod, absl::Duration delay, PodAction action) {
  world_.time.After(delay, [this, pod, action = std::move(action)]() mutable {
    const StoredPtr now = world_.Refresh(kube::kPods, pod->object);
    if (!now) return;
    if (world_.lost_nodes.contains(Text(At(now->object, "spec", "nodeName"))))
      return AsKubelet(pod, absl::Seconds(10), std::move(action));
    action(now->object);
  });
}

void Nodes::Start(const Json& pod) {
  if (IsDeleted(pod)) return;
  const char* node = kNodeNames[world_.time.Below(2)];
  if (world_.lost_nodes.contains(node)) node = node == kNodeNames[0] ? kNodeNames[1] : kNodeNames[0];
  world_.Patch(kube::kPods, NameOf(pod), {{"spec", {{"nodeName", node}}}});
  Json patch = WithCondition(pod, Condition("Ready", "True", world_.time.now()));
  patch["status"]["phase"] = "Running";
  patch["status"]["startTime"] = FormatTimestamp(world_.time.now());
  for (const Json& container : Items(At(pod, "spec", "containers")))
    patch["status"]["containerStatuses"].push_back(ContainerStatus(container, std::nullopt, world_.time.now()));
  world_.Patch(kube::kPods, NameOf(pod), std::move(patch), "status");
  if (At(pod, "spec").contains("activeDeadlineSeconds")) return StopAtDeadline(world_.Find(kube::kPods, NameOf(pod)));
  if (IsDriver(pod)) return RunJob(world_.Find(kube::kPods, NameOf(pod)));
  const Json& owner = kube::OwnerOfKind(At(pod, "metadata"), "v1", "Pod");
  if (world_.installation.max_cores == 0 || LabelOf(pod, "spark-role") != "executor") return;
  if (owner.is_null()) return Exit(pod, 1, true);  // It was restored, and cannot rejoin its driver.
  const std::string driver_uid = Text(At(owner, "uid"));
  world_.pods[driver_uid].has_had_executor = true;
  const StoredPtr driver = world_.Find(kube::kPods, Text(At(owner, "name")));
  if (!driver || UidOf(driver->object) != driver_uid || !IsLive(driver->object)) StopExecutorsOf(driver_uid);
}

void Nodes::StopExecutorsOf(const std::string& driver_uid) {
  for (const StoredPtr& pod : world_.All(kube::kPods)) {
    if (kube::IsOwnedBy(pod->object, driver_uid) && At(pod->object, "status", "phase") == "Running")
      AsKubelet(pod, world_.time.Between(0.1, 10), [this](const Json& now) { Exit(now, 0, true); });
  }
}

// Behind a gate, a job gets nowhere until one of its executors has passed.
void Nodes::Finish(const StoredPtr& driver, absl::Duration delay) {
  AsKubelet(driver, delay, [this, driver](const Json& pod) {
    if (IsDeleted(pod)) return;
    const bool is_hindered = IsUnlabelled(pod) || ResourceOf(NameOf(pod)) == world_.refused_resource;
    const bool awaits_executor = !world_.pods[UidOf(pod)].has_had_executor &&
                                 std::ranges::any_of(world_.All(kube::kPods), [&](const StoredPtr& each) {
                                   return IsGated(each->object) && kube::IsOwnedBy(each->object, UidOf(pod));
                                 });
    if (awaits_executor && !is_hindered) return Finish(driver, absl::Seconds(10));
    Exit(pod, world_.time.OneIn(3) ? 1 : 0, false);
  });
}

// As the driver's template for executors has them.
Json Nodes::GatesOfExecutors(const Json& driver) const {
  const Json& volume = FindItem(At(driver, "spec", "volumes"), "name", "pod-template-volume");
  const StoredPtr map = world_.Find(kube::kConfigMaps, Text(At(volume, "configMap", "name")));
  return map ? At(Literal(Text(At(map->object, "data", "podspec-configmap-key"))), "spec", "schedulingGates") : Json();
}

void Nodes::RunJob(const StoredPtr& driver) {
  Timeline& time = world_.time;
  const PodTruth& truth = world_.pods[UidOf(driver->object)];
  if (truth.is_surplus) {
    if (truth.origin == PodTruth::Origin::kCopied && time.OneIn(2)) Finish(driver, time.Between(0, 1));
    return;
  }
  if (world_.installation.max_cores > 0) {
    for (const int id : {1, 2, 3, 4, 5})
      AsKubelet(driver, time.Between(0, 2 * id), [this, id](const Json& pod) { AddExecutor(pod, id); });
  } else if (time.OneIn(4)) {
    // Their ids come in any order.
    for (const int id : {3, 1, 2})
      AsKubelet(driver, time.Between(0, 3), [this, id](const Json& pod) { AddExecutor(pod, id); });
  }
  if (!all_jobs_end_ && time.OneIn(5)) return long_jobs_.push_back(driver);
  Finish(driver, time.Between(0.05, time.OneIn(3) ? 40 : 5));
}

void Nodes::LetAllJobsEnd() {
  all_jobs_end_ = true;
  for (const StoredPtr& driver : std::exchange(long_jobs_, {})) {
    AsKubelet(driver, world_.time.Between(0, 2), [this](const Json& pod) {
      if (!IsDeleted(pod)) Exit(pod, 0, false);
    });
  }
}

void Nodes::AddExecutor(const Json& driver, int id) {
  if (!IsLive(driver) || IsDeleted(driver)) return;
  Json pod = Literal(R"({"spec": {"containers": [{"name": "executor", "resources": {"requests": {"cpu": "1"}}}]}})");
  if (world_.installation.max_cores > 0) {
    pod["spec"]["schedulingGates"] = GatesOfExecutors(driver);
    if (!IsGated(pod)) return;  // Without its template, a driver creates no executor.
  }
  Json& metadata = pod["metadata"];
  metadata["name"] = absl::StrCat(NameOf(driver), "-", UidOf(driver), "-exec-", id);
  for (const auto& [key, value] : TextMap(At(driver, "metadata", "labels"))) {
    if (!key.starts_with("velero.io/")) metadata["labels"][key] = value;
  }
  metadata["labels"]["spark-role"] = "executor";
  metadata["labels"]["spark-exec-id"] = absl::StrCat(id);
  metadata["ownerReferences"].push_back(kube::OwnerReference(kube::kPods, kube::ReadMeta(driver)));
  const StoredPtr executor = world_.Create(kube::kPods, std::move(pod));
  if (!executor || world_.time.OneIn(3)) return;
  AsKubelet(executor, world_.time.Between(4.1, 10), [this, driver_uid = UidOf(driver)](const Json& failing) {
    if (At(failing, "status", "phase") != "Running" || IsDeleted(failing)) return;
    const bool is_kept = world_.time.OneIn(2);
    ++world_.pods[driver_uid].failed_executors;
    if (is_kept) ++world_.pods[driver_uid].kept_failed_executors;
    Exit(failing, 1, true);
    if (!is_kept) world_.Delete(kube::kPods, NameOf(failing));
  });
}

// Spark's container is the first. One that has exited keeps its code.
void Nodes::Exit(const Json& pod, int code, bool stops_sidecars) {
  const absl::Time now = world_.time.now();
  if (PodTruth& truth = world_.pods[UidOf(pod)]; truth.fate == PodTruth::Fate::kOpen) {
    truth.fate = code == 0 ? PodTruth::Fate::kSucceeded : PodTruth::Fate::kFailed;
    truth.ended_at = now;
  }
  if (At(pod, "status", "phase") == "Succeeded" || At(pod, "status", "phase") == "Failed") return;
  Json patch = WithCondition(pod, Condition("Ready", "False", now));
  Json& statuses = patch["status"]["containerStatuses"];
  const bool had_exited = std::ranges::any_of(Items(At(pod, "status", "containerStatuses")), [](const Json& each) {
    return At(each, "state").contains("terminated");
  });
  for (const Json& container : Items(At(pod, "spec", "containers"))) {
    const Json& earlier = FindItem(At(pod, "status", "containerStatuses"), "name", Text(At(container, "name")));
    const bool exits = statuses.empty() || stops_sidecars;
    statuses.push_back(earlier.contains("state")
                           ? earlier
                           : ContainerStatus(container, exits ? std::optional(code) : std::nullopt, now));
  }
  if (world_.installation.has_sizing && IsDriver(pod) && !had_exited)
    statuses.front()["state"]["terminated"].update(HowSizedDriverEnds(world_, code));
  if (statuses.size() == 1 || stops_sidecars) patch["status"]["phase"] = code == 0 ? "Succeeded" : "Failed";
  patch["status"]["observedGeneration"] = At(pod, "metadata", "generation");
  world_.Patch(kube::kPods, NameOf(pod), std::move(patch), "status");
}

void Nodes::StopDeleted(const Json& pod) {
  Exit(pod, world_.time.OneIn(2) ? 143 : 0, true);
  world_.Delete(kube::kPods, NameOf(pod), /*force=*/true);
}

void Nodes::LoseOne() {
  Timeline& time = world_.time;
  if (!world_.lost_nodes.empty()) return;
  const std::string node = kNodeNames[time.Below(2)];
  const absl::Duration outage = time.Between(30, time.OneIn(3) ? 420 : 120);
  time.Trace(absl::StrCat("fault: ", node, " is lost for ", absl::FormatDuration(outage)));
  world_.lost_nodes.insert(node);
  world_.last_outages[node] = time.now();
  time.After(absl::Seconds(10), [this, node] {
    ReportNode(node, false);
    ForEachLivePodOn(node, [this](const Json& pod) {
      world_.Patch(kube::kPods, NameOf(pod), WithCondition(pod, Condition("Ready", "False", world_.time.now())),
                   "status");
    });
  });
  time.After(time.Between(15, 29), [this, node] {
    if (world_.time.OneIn(2)) return;  // The pods tolerate the taint.
    ForEachLivePodOn(node, [this](const Json& pod) {
      const Json mark = Condition("DisruptionTarget", "True", world_.time.now(), "DeletionByTaintManager");
      world_.Patch(kube::kPods, NameOf(pod), WithCondition(pod, mark), "status");
      world_.Delete(kube::kPods, NameOf(pod));
    });
  });
  time.After(outage, [this, node] {
    const bool is_replaced = world_.time.OneIn(3);
    world_.time.Trace(absl::StrCat("fault: ", node, is_replaced ? " is replaced" : " is back"));
    world_.lost_nodes.erase(node);
    ReportNode(node, true);
    ForEachLivePodOn(node, [&](const Json& pod) {
      if (is_replaced) return world_.Delete(kube::kPods, NameOf(pod), /*force=*/true);
      world_.Patch(kube::kPods, NameOf(pod), WithCondition(pod, Condition("Ready", "True", world_.time.now())),
                   "status");
    });
  });
}

void Nodes::ReportNode(const std::string& node, bool is_ready) {
  Json patch;
  patch["status"]["conditions"].push_back(Condition("Ready", is_ready ? "True" : "Unknown", world_.time.now()));
  if (!world_.Find(kube::kNodes, node)) world_.Create(kube::kNodes, {{"metadata", {{"name", node}}}});
  world_.Patch(kube::kNodes, node, std::move(patch));
}

void Nodes::ForEachLivePodOn(const std::string& node, const PodAction& action) {
  for (const StoredPtr& pod : world_.All(kube::kPods)) {
    if (At(pod->object, "spec", "nodeName") == node && IsLive(pod->object)) action(pod->object);
  }
}

void Nodes::CollectGarbage() {
  garbage_is_due_ = false;
  std::set<std::string_view> uids;
  std::vector<std::pair<const kube::Resource*, StoredPtr>> objects;
  for (const kube::Resource* kind : kAllKinds) {
    for (const StoredPtr& each : world_.All(*kind)) {
      uids.insert(UidOf(each->object));
      objects.emplace_back(kind, each);
    }
  }
  for (const auto& [kind, each] : objects) {
    const std::vector<Json>& owners = Items(At(each->object, "metadata", "ownerReferences"));
    const auto exists = [&](const Json& owner) { return uids.contains(Text(At(owner, "uid"))); };
    if (!owners.empty() && !IsDeleted(each->object) && std::ranges::none_of(owners, exists))
      world_.Delete(*kind, NameOf(each->object));
  }
}

}  // namespace spark_operator::simulator
