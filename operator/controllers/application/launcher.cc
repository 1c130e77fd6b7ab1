#include "operator/controllers/application/launcher.h"

#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/controllers/application/quota.h"
#include "operator/controllers/framework/companions.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

// Kubeflow's attempts share one pod name, and a stopped pod keeps it until its kubelet is done with it.
bool IsLeavingDriverOf(const kube::ObjectPtr& pod, std::string_view application_uid) {
  const DriverView* driver = pod ? static_cast<const PodView&>(*pod).driver.get() : nullptr;
  return driver != nullptr && driver->application_uid == application_uid && pod->meta.deletion_time;
}

}  // namespace

Task<void> Launcher::Launch(kube::ObjectMeta application, spark::DriverObjects objects, AttemptMemory* memory) {
  memory->inherited_at = absl::InfinitePast();
  const absl::Status error = co_await CreateAll(application, std::move(objects), memory);
  if (error.ok()) {
    memory->failure.reset();
    co_return;
  }
  steps::Cause cause = {kube::ReasonForStatus(error), absl::StrCat(steps::kLaunchRefused, error.message())};
  if (absl::IsAlreadyExists(error) &&
      IsLeavingDriverOf(pods_->cache().Get(kube::Key(application.ns, memory->driver_name)), application.uid)) {
    cause = {std::string(steps::kDriverTerminating),
             absl::StrCat(steps::kLaunchRefused, "the last attempt's pod is still being removed.")};
  }
  const absl::Time now = absl::Now();
  const steps::LaunchFailure earlier = memory->failure.value_or(steps::LaunchFailure{.first_at = now});
  memory->failure = {.cause = std::move(cause),
                     .permanent = kube::IsPermanent(error),
                     .count = earlier.count + 1,
                     .first_at = earlier.first_at,
                     .at = now};
}

Task<absl::Status> Launcher::CreateAll(kube::ObjectMeta application, spark::DriverObjects objects,
                                       AttemptMemory* memory) {
  if (memory->generation != application.generation) {
    CO_RETURN_IF_ERROR(co_await DeleteCompanions(application, memory->unlisted));
    memory->unlisted.clear();
    memory->failure.reset();
    memory->generation = application.generation;
  }
  if (!objects.must_fit.empty()) CO_RETURN_IF_ERROR(co_await CheckQuotas(client_, application.ns, objects.must_fit));
  std::vector<std::string> warnings = std::move(objects.warnings);
  // One generation always gives the same list, so a retry goes on where the last try stopped.
  for (size_t i = 0; i < objects.companions.size(); ++i) {
    Json& object = objects.companions[i];
    if (i == memory->unlisted.size()) memory->unlisted.push_back(CompanionFor(object));
    if (!memory->unlisted[i].uid.empty()) continue;
    Mark(*names_, application, memory->attempt, object);
    CO_ASSIGN_OR_RETURN(memory->unlisted[i],
                        co_await EnsureCompanion(client_, application.uid, std::move(object), &warnings));
  }

  Mark(*names_, application, memory->attempt, objects.pod);
  Json& metadata = objects.pod["metadata"];
  metadata["finalizers"].push_back(kOutcomeFinalizer);
  metadata["annotations"][kContainerAnnotation] = objects.container;
  metadata["annotations"][kDemandAnnotation] = FormatDemand(DemandOf(objects.requests));
  metadata["annotations"][kCompanionsAnnotation] = FormatCompanions(memory->unlisted);
  for (const Companion& companion : memory->unlisted) {
    if (companion.name == objects.ui_service && !companion.cluster_ip.empty())
      metadata["annotations"][kUiAddressAnnotation] = companion.cluster_ip;
  }
  memory->driver_name = Text(At(metadata, "name"));
  // Stays set until the pod is in the cache or the server says that there is none. Even a refusal may
  // follow a try that landed, whether the client's own or an earlier process's.
  memory->driver_may_exist = true;
  const absl::Status created = (co_await pods_->Create(std::move(objects.pod), &warnings)).status();
  memory->warnings = absl::StrJoin(warnings, "; ");
  co_return kube::IsNameTaken(created) ? NameTaken("Pod", memory->driver_name) : created;
}

Task<absl::Status> Launcher::ReadDefaults(kube::ObjectMeta application, std::string map, AttemptMemory* memory) {
  const absl::StatusOr<Json> found = co_await client_->Get(kube::kConfigMaps.Path(application.ns, map));
  if (found.ok()) {
    memory->defaults = Text(At(*found, "data", "spark-defaults.conf"));
  } else if (kube::IsMissing(found.status())) {
    memory->defaults = absl::NotFoundError(map + " did not exist at the launch, so no spark-defaults.conf was merged");
  } else {
    co_return found.status();
  }
  memory->defaults_generation = application.generation;
  co_return absl::OkStatus();
}

Task<absl::StatusOr<bool>> Launcher::FindDriver(kube::ObjectMeta application, std::string name, AttemptMemory* memory) {
  CO_ASSIGN_OR_RETURN(const kube::ObjectPtr pod, co_await pods_->Read(application.ns, std::move(name)));
  const DriverView* driver = pod ? static_cast<const PodView&>(*pod).driver.get() : nullptr;
  if (driver == nullptr || driver->application_uid != application.uid ||
      driver->attempt.value_or(memory->attempt) != memory->attempt) {
    co_return false;
  }
  if (!driver->watched) {
    // Someone took the label off, which hides the pod from the watch while it goes on running.
    Json patch;
    patch["metadata"]["labels"][names_->operator_label.first] = names_->operator_label.second;
    CO_RETURN_IF_ERROR((co_await pods_->Patch(pod, std::move(patch))).status());
  }
  co_return true;
}

Task<absl::StatusOr<kube::ObjectPtr>> Launcher::Hold(const kube::ObjectPtr& driver, int64_t attempt) {
  Json patch = kube::FinalizerPatch(driver->meta, kOutcomeFinalizer, true);
  const std::optional<int64_t> marked = static_cast<const PodView&>(*driver).driver->attempt;
  patch["metadata"]["annotations"][kAttemptAnnotation] = absl::StrCat(marked.value_or(attempt));
  return pods_->Patch(driver, std::move(patch));
}

Task<absl::Status> Launcher::DeleteCompanions(kube::ObjectMeta application, std::vector<Companion> companions) {
  for (const Companion& companion : companions)
    CO_RETURN_IF_ERROR(co_await DeleteCompanion(client_, application, companion));
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
