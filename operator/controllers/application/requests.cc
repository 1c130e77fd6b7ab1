// Performs the requests of an application's steps. steps/application/requests.h says what each is for.

#include "operator/apis/arrival.h"
#include "operator/base/names.h"
#include "operator/controllers/application/executor_requests.h"
#include "operator/controllers/application/node.h"
#include "operator/controllers/application/pod_events.h"
#include "operator/controllers/application/reconcile.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {

namespace request = steps::request;

// An update that took the finalizer off may have taken the note of the policies too, of which the driver has a copy.
Task<absl::Status> ApplicationReconcile::Perform(request::AddFinalizer request) {
  const bool lost_note = application_->policies_note.empty() && driver_;
  return PatchFinalizer(lost_note ? driver_->driver->policies_note : application_->policies_note,
                        request.notes_admission);
}

Task<absl::Status> ApplicationReconcile::PatchFinalizer(std::string policies_note, bool notes_admission) {
  Json patch = kube::FinalizerPatch(application_->meta, context_.dialect->names().finalizer, true);
  if (policies_note != application_->policies_note)
    patch["metadata"]["annotations"][pods::kPoliciesAnnotation] = policies_note.empty() ? Json() : Json(policies_note);
  const bool is_scheduled = !application_->scheduled_time.empty();
  if ((snapshot_.queue_terms.any() || is_scheduled) && application_->arrival != 0)
    patch["metadata"]["annotations"][apis::kArrivalAnnotation] = absl::StrCat(application_->arrival);
  if (notes_admission) patch["metadata"]["annotations"][pods::kAdmittedAnnotation] = application_->meta.uid;
  const absl::Status patched = (co_await context_.applications.Patch(application_, std::move(patch))).status();
  // An undone patch may still raise the version, and the status that explains it would then always conflict.
  if (const ResourcePtr live = context_.applications.Get(key_);
      kube::IsUndone(patched) && live && live->meta.uid == application_->meta.uid &&
      live->meta.generation == application_->meta.generation && live->status == application_->status)
    application_ = live;
  co_return patched;
}

Task<absl::Status> ApplicationReconcile::Perform(request::RemoveFinalizer) {
  const std::string_view finalizer = context_.dialect->names().finalizer;
  co_return (co_await context_.applications.SetFinalizer(application_, finalizer, false)).status();
}

Task<absl::Status> ApplicationReconcile::Perform(request::DeleteApplication) {
  co_return (co_await context_.applications.Delete(application_)).status();
}

Task<absl::Status> ApplicationReconcile::Perform(request::NoteAdoptedSpec request) {
  Json patch;
  patch["metadata"]["annotations"][pods::kAdoptedAnnotation] = absl::StrCat(request.digest, "/", foreign_attempt_);
  co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
}

// Another operator's status looks like a pruned one of ours, to which the encoder adds nothing. An observedGeneration
// tells it to try.
Task<absl::Status> ApplicationReconcile::Perform(request::CompleteStatus) {
  const HistoryRecorder::Encoder encode = [this](const steps::Status& status, Json stored) {
    stored["observedGeneration"] = 0;
    return Encode(status, stored);
  };
  CO_RETURN_IF_ERROR((co_await RecordWithUsage(snapshot_.status, encode)).status());
  snapshot_.status_is_complete = true;
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::ReadSparkDefaults request) {
  CO_RETURN_IF_ERROR(co_await context_.launcher.ReadDefaults(application_->meta, request.config_map, &Memory()));
  application_.reset();  // The next round validates the spec again, now with the defaults.
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::Launch) {
  snapshot_.driver_is_absent = snapshot_.companions_deleted = false;
  CO_ASSIGN_OR_RETURN(spark::DriverObjects objects,
                      snapshot_.kueue.workload ? AdmittedObjects() : std::move(Objects()));
  objects_.reset();  // A retry builds them again, which is cheaper than a copy for every launch.
  context_.workloads.WarnIfDisabled(*application_);
  AnnotatePolicies(objects);
  if (std::string digest = context_.dialect->LaunchDigest(application_->spec.text()); !digest.empty())
    objects.pod["metadata"]["annotations"][pods::kLaunchedSpecAnnotation] = std::move(digest);
  co_await context_.launcher.Launch(application_->meta, std::move(objects), &Memory());
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::FindDriver) {
  const std::string name = Memory().driver_name.empty() ? DriverNameInSpec() : Memory().driver_name;
  steps::Status status = snapshot_.status;
  if (status.driver_uid.empty()) status.driver_uid = Memory().driver_uid;
  FoundDriver found;
  if (!name.empty()) {
    CO_ASSIGN_OR_RETURN(found, co_await context_.launcher.FindDriver(application_->meta, name, std::move(status)));
  }
  unwatched_ = found.unwatched ? found : FoundDriver();
  snapshot_.driver_is_absent = !found.pod;
  if (!found.pod) Memory().driver_may_exist = false;
  context_.InvalidateQueueEntry(key_);
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::ConfirmDriver) {
  // One that the watch cannot see has just been read.
  if (driver_ != unwatched_.pod) CO_RETURN_IF_ERROR((co_await context_.pods.Read(ns_, driver_->meta.name)).status());
  snapshot_.driver_is_confirmed = true;
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::ReadDriverEvents) {
  co_await ReadPodEvents(context_.client, driver_->meta, snapshot_.now, &Memory());
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::DeleteCompanions) {
  CO_RETURN_IF_ERROR(co_await context_.launcher.DeleteCompanions(application_->meta, Companions()));
  CO_RETURN_IF_ERROR(co_await DeleteExecutors(&context_.pods, application_->meta));
  snapshot_.companions_deleted = true;
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::DeletePodGroup) {
  std::vector<Companion> groups = Companions();
  std::erase_if(groups, [](const Companion& each) { return each.resource->kind != kube::kPodGroups.kind; });
  CO_RETURN_IF_ERROR(co_await context_.launcher.DeleteCompanions(application_->meta, std::move(groups)));
  snapshot_.pod_group_deleted = true;
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::HoldDriver) {
  co_return NotePodChange(driver_, co_await context_.launcher.Hold(driver_, snapshot_.status.attempt.id));
}

Task<absl::Status> ApplicationReconcile::Perform(request::ReleasePod request) {
  const PodPtr pod = PodNamed(request.name);
  if (!pod) co_return absl::OkStatus();
  co_return NotePodChange(pod, co_await context_.pods.SetFinalizer(pod, apis::kOutcomeFinalizer, false));
}

Task<absl::Status> ApplicationReconcile::Perform(request::DeletePod request) {
  const PodPtr pod = PodNamed(request.name);
  if (!pod) co_return absl::OkStatus();
  co_return NotePodChange(pod, co_await context_.pods.Delete(pod, request.force));
}

Task<absl::Status> ApplicationReconcile::Perform(request::StopContainers) {
  Json patch;
  patch["spec"]["activeDeadlineSeconds"] = 1;
  const absl::StatusOr<PodPtr> patched = co_await context_.pods.Patch(driver_, std::move(patch));
  CO_RETURN_IF_ERROR(NotePodChange(driver_, patched));
  if (*patched && (*patched)->driver && !(*patched)->driver->observed.told_to_stop)
    co_return kube::Undone(kube::kPods, driver_->meta.name, "activeDeadlineSeconds");
  co_return absl::OkStatus();
}

// The kubelet never changes a final phase, and stops the containers of a pod that has one.
Task<absl::Status> ApplicationReconcile::Perform(request::CompletePod) {
  Json patch;
  patch["status"]["phase"] = "Succeeded";
  co_return NotePodChange(driver_, co_await context_.pods.Patch(driver_, std::move(patch), "/status"));
}

Task<absl::Status> ApplicationReconcile::Perform(request::ReadNode request) {
  CO_ASSIGN_OR_RETURN(const observers::Node node, co_await ReadNode(context_.client, request.name));
  Memory().node = {request.name, node, context_.Now()};
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::ResumeRestored) {
  Json patch;
  patch["metadata"]["annotations"][pods::kResumedAnnotation] = application_->meta.uid;
  co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
}

Task<absl::Status> ApplicationReconcile::Perform(request::TakeBackPod request) {
  const PodPtr pod = PodNamed(request.name);
  if (!pod) co_return absl::OkStatus();
  co_return co_await context_.launcher.TakeBack(application_->meta, pod, request.attempt);
}

Task<absl::Status> ApplicationReconcile::Perform(request::TakeBackCompanions) {
  const Owner owner = {context_.applications.resource(), application_->meta};
  const std::string selector =
      absl::StrCat(context_.dialect->names().application_label, "=", AsLabelValue(owner.meta.name));
  CO_RETURN_IF_ERROR(co_await TakeBackCompanions(context_.client, owner, selector));
  Memory().companions_taken_back = true;
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(request::CreateBudget) {
  co_return NoteBudgetChange(co_await context_.budgets.Create(application_->meta, driver_, &Memory()));
}

Task<absl::Status> ApplicationReconcile::Perform(request::WithdrawBudget request) {
  co_return NoteBudgetChange(co_await context_.budgets.Delete(application_->meta, request.name, &Memory()));
}

Task<absl::Status> ApplicationReconcile::Perform(request::DeleteBudget request) {
  return context_.budgets.Delete(application_->meta, std::move(request.name), &Memory());
}

Task<absl::Status> ApplicationReconcile::Perform(request::ResizeExecutors request) {
  const auto warn = [this](const absl::Status& error) {
    const std::string_view why = kube::IsNotServed(error) ? "resizing a pod needs Kubernetes 1.33" : error.message();
    const std::string message = absl::StrCat("An executor's memory limit cannot be raised: ", why);
    context_.options.common.events->Record(
        context_.applications.resource(), application_->meta,
        steps::RateLimited(steps::WarningEvent("ResizeRefused", steps::Shortened(message))));
  };
  return ResizeExecutors(context_.client, &context_.pods, ns_, std::move(request), &Memory(), warn);
}

Task<absl::Status> ApplicationReconcile::Perform(request::LiftGates request) {
  return LiftGates(&context_.pods, ns_, std::move(request));
}

absl::Status ApplicationReconcile::NotePodChange(const PodPtr& pod, const absl::StatusOr<PodPtr>& result) {
  if (result.ok() && !*result && pod == driver_) snapshot_.driver_is_absent = true;
  // After a conflict it is found again.
  if (pod == unwatched_.pod) unwatched_.pod = result.ok() && *result && (*result)->driver ? *result : nullptr;
  return result.status();
}

absl::Status ApplicationReconcile::NoteBudgetChange(const absl::Status& result) {
  std::optional<steps::BudgetFailure>& failure = Memory().budget_failure;
  const int earlier = std::exchange(failure, std::nullopt).value_or(steps::BudgetFailure()).count;
  if (!result.ok()) failure = {std::string(result.message()), earlier + 1, context_.Now()};
  return absl::OkStatus();
}

std::vector<Companion> ApplicationReconcile::Companions() {
  std::vector<Companion> named;
  if (driver_ && !driver_->driver->companions.empty()) {
    named = ParseCompanions(driver_->driver->companions);
  } else if (const absl::StatusOr<spark::DriverObjects> objects = ObjectsToFind(); objects.ok()) {
    for (const Json& object : objects->companions) named.push_back(CompanionFor(object));
  }
  std::vector<Companion> companions = Memory().companions;
  for (Companion& each : named) {
    const auto same = [&](const Companion& known) {
      return known.resource == each.resource && known.name == each.name;
    };
    if (std::ranges::none_of(companions, same)) companions.push_back(std::move(each));
  }
  return companions;
}

}  // namespace spark_operator::controllers
