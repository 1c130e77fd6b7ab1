#include "operator/simulator/users.h"

#include "absl/strings/str_cat.h"
#include "operator/simulator/administrator.h"
#include "operator/simulator/sizing.h"

namespace spark_operator::simulator {
namespace {

constexpr int kMaxAirflowTries = 3;

const Json& PlainKubeflowSpec() {
  static const Json spec = Literal(R"({"type": "Scala", "sparkVersion": "4.1.2", "image": "spark", "mainClass": "Pi",
      "mainApplicationFile": "local:///pi.jar", "driver": {}, "executor": {}})");
  return spec;
}

Json SpecPatch(std::string_view key, Json value) { return {{"spec", {{key, std::move(value)}}}}; }

}  // namespace

Users::Users(World* world) : world_(*world) {
  world_.Create(kube::kClaims, {{"metadata", {{"name", kPreciousClaim}}}});
}

std::string Users::AddResource() {
  const std::string name = absl::StrCat("r", ++count_);
  Timeline& time = world_.time;
  const int64_t kind = time.Below(14);
  if (kind < 5) {
    Apply(kApacheApplications, name, ApacheSpec());
  } else if (kind < 9) {
    Apply(kKubeflowApplications, name, KubeflowSpec());
  } else if (kind < 11) {
    TryTask(name, 1);
  } else if (kind == 11) {
    constexpr const char* kPolicies[] = {"Allow", "Forbid", "Replace"};
    Apply(kSchedules, name,
          {{"schedule", time.OneIn(2) ? "@every 50s" : "* * * * *"},
           {"timeZone", "UTC"},
           {"concurrencyPolicy", kPolicies[time.Below(3)]},
           {"template", PlainKubeflowSpec()},
           {"successfulRunHistoryLimit", time.Below(2)}});
  } else if (kind == 12) {
    Apply(
        kClusters, name,
        Literal(
            R"({"runtimeVersions": {"sparkVersion": "4.1.2"}, "sparkConf": {"spark.kubernetes.container.image": "spark"},
        "clusterTolerations": {"instanceConfig": {"initWorkers": 1, "minWorkers": 1, "maxWorkers": 1}}})"));
  } else {
    Apply(kConnects, name, Literal(R"({"sparkVersion": "4.1.2", "image": "spark", "server": {}, "executor": {}})"));
  }
  return name;
}

Json Users::ApacheSpec() {
  constexpr const char* kRetain[] = {"Never", "Always", "OnFailure"};
  static const Json plain =
      Literal(R"({"runtimeVersions": {"sparkVersion": "4.1.2"}, "mainClass": "Pi", "jars": "local:///pi.jar",
      "sparkConf": {"spark.kubernetes.container.image": "spark"}})");
  Timeline& time = world_.time;
  Json spec = plain;
  Json& tolerations = spec["applicationTolerations"];
  tolerations["resourceRetainPolicy"] = kRetain[time.Below(3)];
  tolerations["applicationTimeoutConfig"] = {
      {"driverStartTimeoutMillis", absl::ToInt64Milliseconds(kStartTimeout)},
      {"forceTerminationGracePeriodMillis", absl::ToInt64Milliseconds(kApacheForceAfter)}};
  tolerations["restartConfig"] = {{"restartPolicy", time.OneIn(2) ? "OnFailure" : "Never"},
                                  {"maxRestartAttempts", 2},
                                  {"restartBackoffMillis", time.Below(5000)}};
  if (time.OneIn(6)) tolerations["ttlAfterStopMillis"] = time.Below(20'000);
  if (time.OneIn(6)) spec["sparkConf"]["spark.app.id"] = absl::StrCat("r", count_, "-fixed");
  AddRunPolicy(spec);
  return spec;
}

Json Users::KubeflowSpec() {
  Timeline& time = world_.time;
  Json spec = PlainKubeflowSpec();
  if (time.OneIn(2)) {
    spec["restartPolicy"] = {{"type", "OnFailure"},
                             {"onFailureRetries", 1},
                             {"onSubmissionFailureRetries", 1},
                             {"onFailureRetryInterval", 1 + time.Below(10)}};
  }
  if (time.OneIn(6)) spec["timeToLiveSeconds"] = time.Below(20);
  if (time.OneIn(5)) spec["driver"]["sidecars"] = Literal(R"([{"name": "sidecar", "image": "sidecar"}])");
  AddRunPolicy(spec);
  return spec;
}

void Users::AddRunPolicy(Json& spec) {
  Timeline& time = world_.time;
  if (world_.installation.prunes) return;
  if (time.OneIn(3)) spec["retryPolicy"]["disruptionRetries"] = 1 + time.Below(2);
  if (time.OneIn(3)) spec["retryPolicy"]["lostNodeSeconds"] = time.Below(40);
  if (time.OneIn(8)) spec["runLimits"]["deadlineSeconds"] = 10 + time.Below(100);
  if (time.OneIn(8)) spec["runLimits"]["maxExecutorFailures"] = time.Below(2);
  if (time.OneIn(6)) spec["driverPodDisruptionBudget"] = true;
  if (time.OneIn(4)) spec["queuePriority"] = time.Below(3);
  if (world_.installation.has_sizing) AskForSizing(spec);
}

void Users::LeaveToPolicies(const kube::Resource& kind, Json& metadata, Json& spec) {
  Json& job = &kind == &kSchedules ? spec["template"] : spec;
  job.erase("image");
  if (job.contains("sparkConf")) job["sparkConf"].erase("spark.kubernetes.container.image");
  if (kind.kind != kApacheApplications.kind) return;
  if (!world_.time.OneIn(3)) metadata["labels"]["tier"] = kBatchTier;
  if (world_.time.OneIn(6)) spec["sparkConf"]["spark.executor.instances"] = kTooManyExecutors;
}

void Users::Apply(const kube::Resource& kind, const std::string& name, Json spec) {
  Json metadata = {{"name", name}};
  if (world_.installation.has_policies && &kind != &kClusters) LeaveToPolicies(kind, metadata, spec);
  world_.Create(kind, {{"metadata", std::move(metadata)}, {"spec", std::move(spec)}});
  resources_.emplace_back(&kind, name);
}

// As SparkKubernetesOperator: a try that finds a driver of its task follows that, and otherwise creates an application.
void Users::TryTask(const std::string& task, int number) {
  for (const ApiServer::StoredPtr& pod : world_.All(kube::kPods)) {
    if (LabelOf(pod->object, "task_id") == task) return;
  }
  if (!takes_new_work_ || world_.was_restored) return;
  Json spec = PlainKubeflowSpec();
  spec["driver"]["labels"] = {
      {"dag_id", "dag"}, {"task_id", task}, {"run_id", "run"}, {"try_number", absl::StrCat(number)}};
  if (world_.time.OneIn(4)) spec["driver"]["sidecars"] = Literal(R"([{"name": "sidecar", "image": "sidecar"}])");
  world_.Create(kKubeflowApplications,
                {{"metadata", {{"name", absl::StrCat(task, "-try", number)}}}, {"spec", std::move(spec)}});
  if (number < kMaxAirflowTries)
    world_.time.After(world_.time.Between(0.02, 20), [=, this] { TryTask(task, number + 1); });
}

void Users::Meddle() { world_.time.OneIn(2) ? MeddleWithResource() : MeddleWithDriver(); }

void Users::MeddleWithResource() {
  if (resources_.empty()) return;
  Timeline& time = world_.time;
  const auto [kind, name] = resources_[time.Below(std::ssize(resources_))];
  const ApiServer::StoredPtr resource = world_.Find(*kind, name);
  if (!resource || IsDeleted(resource->object)) return;
  const bool is_application = kind->kind == kApacheApplications.kind;
  const int64_t what = time.Below(6);
  if (what == 0) {
    world_.Delete(*kind, name);
    // A saved manifest has the finalizers and the annotations too.
    Json saved = {{"spec", At(resource->object, "spec")},
                  {"metadata", {{"name", name}, {"finalizers", At(resource->object, "metadata", "finalizers")}}}};
    if (time.OneIn(2))
      time.After(time.Between(0, 15), [this, kind, saved] {
        if (takes_new_work_) world_.Create(*kind, saved);
      });
  } else if (what == 1 && is_application) {
    time.Trace("user: kubectl replace " + name);
    world_.Patch(*kind, name, Literal(R"({"metadata": {"finalizers": null}})"));
  } else if (what == 2 && is_application && (kind == &kKubeflowApplications || !world_.installation.prunes)) {
    world_.Patch(*kind, name, SpecPatch("suspend", !IsTrue(At(resource->object, "spec", "suspend"))));
  } else if (what == 3 && is_application) {
    time.Trace("user: kubectl spark cancel " + name);
    world_.Patch(*kind, name, {{"metadata", {{"annotations", {{"spark.operator/cancel", UidOf(resource->object)}}}}}});
  } else if (kind != &kSchedules) {
    world_.Patch(*kind, name, SpecPatch("sparkConf", {{"spark.edit", absl::StrCat(time.Below(1000))}}));
  }
}

void Users::MeddleWithDriver() {
  std::vector<ApiServer::StoredPtr> drivers = world_.All(kube::kPods);
  std::erase_if(drivers,
                [](const ApiServer::StoredPtr& pod) { return !IsDriver(pod->object) || IsDeleted(pod->object); });
  if (drivers.empty()) return;
  const Json& driver = drivers[world_.time.Below(std::ssize(drivers))]->object;
  const std::string& name = NameOf(driver);
  const int64_t what = world_.time.Below(4);
  if (what < 2) return world_.Delete(kube::kPods, name, /*force=*/what == 0);
  if (what == 2) {
    const std::string forged = absl::StrCat(Text(At(driver, "metadata", "annotations", "spark.operator/companions")),
                                            ",PersistentVolumeClaim/", kPreciousClaim, "/",
                                            UidOf(world_.Find(kube::kClaims, kPreciousClaim)->object));
    return world_.Patch(kube::kPods, name, {{"metadata", {{"annotations", {{"spark.operator/companions", forged}}}}}});
  }
  // A copy of a pod that has lost its labels is beyond any watch.
  if (ApplicationOwning(driver).is_null() || IsUnlabelled(driver)) return;
  Json copy = driver;
  copy["metadata"]["name"] = name + "-copy";
  copy["spec"].erase("nodeName");
  world_.Create(kube::kPods, std::move(copy));
}

void Users::StopNewWork() {
  takes_new_work_ = false;
  for (const ApiServer::StoredPtr& schedule : world_.All(kSchedules))
    world_.Patch(kSchedules, NameOf(schedule->object), SpecPatch("suspend", true));
}

void Users::ReleaseAll() {
  for (const kube::Resource* kind : kApplicationKinds) {
    for (const ApiServer::StoredPtr& application : world_.All(*kind)) {
      const Json& object = application->object;
      if (IsTrue(At(object, "spec", "suspend"))) world_.Patch(*kind, NameOf(object), SpecPatch("suspend", false));
      if (application->text.contains("was restored from a backup") && IsRestored(object))
        world_.Patch(*kind, NameOf(object), Literal(R"({"metadata": {"labels": {"velero.io/restore-name": null}}})"));
    }
  }
}

}  // namespace spark_operator::simulator
