// The requests that the steps' actions stand for.

#include "operator/base/status.h"
#include "operator/controllers/application/executor_requests.h"
#include "operator/controllers/application/pass.h"
#include "operator/controllers/application/pod_events.h"
#include "operator/controllers/framework/companions.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {

using Kind = steps::Action::Kind;

Task<absl::Status> Pass::SetFinalizer(bool present) {
  Json patch = kube::FinalizerPatch(application_->meta, context_.dialect->names().finalizer, present);
  if (present && IsLimited() && !application_->arrival.empty())
    patch["metadata"]["annotations"][kArrivalAnnotation] = application_->arrival;
  co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
}

Task<absl::Status> Pass::Perform(steps::Action action) {
  switch (action.kind) {
    case Kind::kAddFinalizer:
    case Kind::kRemoveFinalizer:
      co_return co_await SetFinalizer(action.kind == Kind::kAddFinalizer);
    case Kind::kDeleteApplication:
      co_return (co_await context_.applications.Delete(application_)).status();
    case Kind::kNoteSpec:
      co_return co_await NoteSpec();
    case Kind::kLaunch:
      co_return co_await Launch();
    case Kind::kReadDriver:
      co_return co_await ReadDriver();
    case Kind::kReadEvents:
      co_await ReadPodEvents(context_.client, driver_->meta, &Memory());
      co_return absl::OkStatus();
    case Kind::kDeleteCompanions:
      CO_RETURN_IF_ERROR(co_await context_.launcher.DeleteCompanions(application_->meta, Companions()));
      CO_RETURN_IF_ERROR(co_await DeleteExecutors(&context_.pods, application_->meta));
      snapshot_.companions_deleted = true;
      co_return absl::OkStatus();
    case Kind::kDeletePodGroup:
      co_return co_await DeletePodGroup();
    case Kind::kCreateBudget:
    case Kind::kWithdrawBudget:
    case Kind::kDeleteBudget:
      co_return co_await context_.budgets.Perform(std::move(action), application_->meta, driver_, &Memory());
    default:
      co_return co_await ChangePod(action.kind, context_.pods.cache().Get(kube::Key(ns_, action.pod)));
  }
}

Task<absl::Status> Pass::NoteSpec() {
  Json patch;
  patch["metadata"]["annotations"][kAdoptedAnnotation] = absl::StrCat(snapshot_.app.spec, "/", foreign_attempt_);
  co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
}

Task<absl::Status> Pass::Launch() {
  const std::string map = spec_->DefaultsConfigMap();
  if (!map.empty() && Memory().defaults_generation != application_->meta.generation) {
    CO_RETURN_IF_ERROR(co_await context_.launcher.ReadDefaults(application_->meta, map, &Memory()));
    application_.reset();  // The spec is validated again, now with them.
    co_return absl::OkStatus();
  }
  snapshot_.driver_is_absent = snapshot_.companions_deleted = false;
  co_await context_.launcher.Launch(application_->meta, Objects().value(), &Memory());
  co_return absl::OkStatus();
}

Task<absl::Status> Pass::DeletePodGroup() {
  std::vector<Companion> groups = Companions();
  std::erase_if(groups, [](const Companion& each) { return each.resource->kind != kube::kPodGroups.kind; });
  CO_RETURN_IF_ERROR(co_await context_.launcher.DeleteCompanions(application_->meta, std::move(groups)));
  snapshot_.pod_group_deleted = true;
  co_return absl::OkStatus();
}

Task<absl::Status> Pass::ReadDriver() {
  std::string name = Memory().driver_name;
  if (name.empty() && Objects().ok()) name = Text(At(Objects()->pod, "metadata", "name"));
  bool found = false;
  if (!name.empty()) {
    CO_ASSIGN_OR_RETURN(found, co_await context_.launcher.FindDriver(application_->meta, name, &Memory()));
  }
  snapshot_.driver_is_absent = !found;
  if (!found) Memory().driver_may_exist = false;
  co_return absl::OkStatus();
}

std::vector<Companion> Pass::Companions() {
  if (driver_ && !driver_->driver->companions.empty()) return ParseCompanions(driver_->driver->companions);
  std::vector<Companion> companions = Memory().unlisted;
  if (!Objects().ok()) return companions;
  for (const Json& object : Objects()->companions) {
    const Companion wanted = CompanionFor(object);
    const auto same = [&](const Companion& c) { return c.resource == wanted.resource && c.name == wanted.name; };
    if (std::ranges::none_of(companions, same)) companions.push_back(wanted);
  }
  return companions;
}

Task<absl::Status> Pass::ChangePod(steps::Action::Kind kind, kube::ObjectPtr pod) {
  kube::Store& pods = context_.pods;
  absl::StatusOr<kube::ObjectPtr> result;
  if (kind == Kind::kReleasePod) {
    result = co_await pods.SetFinalizer(pod, kOutcomeFinalizer, false);
  } else if (kind == Kind::kHoldPod) {
    if (!driver_->driver->attempt) CO_RETURN_IF_ERROR(co_await CompleteForeignStatus());
    result = co_await context_.launcher.Hold(pod, snapshot_.status.attempt.id);
  } else if (kind == Kind::kStopSidecars) {
    Json patch;
    patch["spec"]["activeDeadlineSeconds"] = 1;
    result = co_await pods.Patch(pod, std::move(patch));
  } else {
    result = co_await pods.Delete(pod, kind == Kind::kForceDeletePod);
  }
  if (result.ok() && !*result && driver_ == pod) snapshot_.driver_is_absent = true;
  co_return result.status();
}

Task<absl::Status> Pass::CompleteForeignStatus() {
  const StatusRecorder::Encoder encode = [this](const steps::Status& status, Json stored) {
    stored["observedGeneration"] = 0;
    return Encode(status, stored);
  };
  co_return (co_await context_.recorder.Record(application_, snapshot_.status, encode)).status();
}

Task<void> Pass::ExplainRefusal(absl::Status refusal) {
  steps::Status status = snapshot_.status;
  if (status.history.empty()) co_return;
  steps::SetWaiting(status, steps::Cause{"Forbidden", std::string(refusal.message())}, snapshot_.now);
  (co_await Record(std::move(status))).IgnoreError();
}

}  // namespace spark_operator::controllers
