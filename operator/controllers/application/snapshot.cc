// Builds an application's snapshot from the caches and from memory. No requests.

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "operator/apis/native/limits.h"
#include "operator/controllers/application/attempt_drivers.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/policies/policies.h"
#include "operator/controllers/application/policy.h"
#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {
namespace {

bool IsEdited(const steps::Application& app, const steps::Status& status) {
  return app.spec_digest != (status.spec_digest.empty() ? app.adopted_digest : status.spec_digest);
}

// Building the objects is costly, and tells something only before a launch, or when another attempt may follow.
bool NeedsValidation(const steps::Application& app, const steps::Status& status) {
  return status.phase() == steps::Phase::kInitializing || steps::IsFailure(status.current().state) ||
         IsEdited(app, status);
}

bool IsShortOfExecutors(const PodView* driver, const steps::Snapshot& snapshot) {
  if (driver == nullptr) return false;
  const observers::Pod& pod = driver->driver->observed.pod;
  return pod.phase == observers::Pod::Phase::kRunning && !pod.deletion &&
         std::ssize(snapshot.unfailed_executors) < driver->driver->wanted_executors;
}

}  // namespace

bool ApplicationReconcile::LoadApplication() {
  const ResourcePtr latest = context_.applications.Get(key_);
  if (!latest || latest->IsIdleSentinel()) return false;
  apis::native::Policies policies = PoliciesFor(context_.options.common, *latest);
  const bool same_policies = policies.Version() == policies_.Version();
  if (latest == application_ && same_policies) return true;
  policies_ = std::move(policies);
  const kube::ObjectMeta& meta = latest->meta;
  stored_status_ = context_.recorder.Read(*latest);
  const steps::Status& status = stored_status_.decoded;
  const bool same_attempt =
      application_ && application_->meta.uid == meta.uid && snapshot_.status.attempt.id == status.attempt.id;
  const bool same_size =
      snapshot_.status.retries.raises == status.retries.raises && snapshot_.status.sizing == status.sizing;
  if (!same_attempt) {
    snapshot_ = {};
    unwatched_ = {};
  }
  Json inherited = InheritedFields(context_, *latest, status);
  if (!same_attempt || !same_size || application_->meta.generation != meta.generation || !same_policies ||
      inherited != inherited_) {
    inherited_ = std::move(inherited);
    spec_ = context_.dialect->DecodeSpecOver(latest->Spec(), inherited_);
    objects_.reset();
  }
  application_ = latest;
  snapshot_.status = status;
  snapshot_.app = PolicyOf(context_, *latest, *spec_);
  // The annotation names the adopted attempt, so it no longer applies if the other operator has launched another since.
  foreign_attempt_ = context_.dialect->ForeignAttemptOf(stored_status_.json);
  if (std::string_view note = latest->adopted; absl::ConsumeSuffix(&note, "/" + foreign_attempt_))
    snapshot_.app.adopted_digest = note;
  const bool needs_validation = NeedsValidation(snapshot_.app, status);
  awaits_policies_ = needs_validation && policies_.is_listing && !snapshot_.app.deleting;
  // Policies on hold fail no attempt and end no retries. They only keep an edit from being applied.
  const bool is_judged =
      !policies_.hold || (status.phase() != steps::Phase::kInitializing && IsEdited(snapshot_.app, status));
  if (needs_validation && status.phase() == steps::Phase::kTerminated && context_.options.common.policies != nullptr) {
    context_.ended_awaiting_policies.insert(key_);
  } else {
    context_.ended_awaiting_policies.erase(key_);
  }
  if (needs_validation && is_judged && !Objects().ok()) {
    const absl::Status& error = Objects().status();
    snapshot_.app.problem = {{apis::native::ReasonOf(error), std::string(error.message())},
                             absl::IsInvalidArgument(error)};
  } else if (status.phase() == steps::Phase::kInitializing && is_judged) {
    if (const auto sizing = apis::SizingOfDriver(Objects()->pod)) snapshot_.app.sizing = sizing->terms;
  }
  return true;
}

void ApplicationReconcile::ObservePods() {
  AttemptMemory& memory = Memory();
  std::vector<PodPtr> pods = DriversOf(context_.pods, key_);
  if (unwatched_.pod && context_.pods.Get(unwatched_.pod->meta.key())) unwatched_ = {};
  if (unwatched_.pod) pods.push_back(unwatched_.pod);
  const DriverClues clues = {memory.driver_uid, [this] { return DriverNameInSpec(); }, application_->was_restored};
  const AttemptDrivers drivers = SortDrivers(pods, application_->meta.uid, snapshot_.status, clues);
  driver_ = drivers.current;
  snapshot_.driver = snapshot_.stray = std::nullopt;
  if (drivers.stray) snapshot_.stray = drivers.stray->driver->observed;
  if (driver_) {
    snapshot_.driver = driver_->driver->observed;
    memory.driver_name = driver_->meta.name;
    memory.driver_may_exist = snapshot_.driver_is_absent = false;
    if (driver_->driver->attempt) memory.driver_uid = driver_->meta.uid;
    if (driver_ == unwatched_.pod) snapshot_.driver->unwatched = unwatched_.unwatched;
  }
  if (driver_ || snapshot_.driver_is_absent)
    memory.has_unwatched_driver = driver_ && driver_ == unwatched_.pod && !snapshot_.driver->pod.stopped();
  const std::vector<PodPtr> restored = RestoredPodsOf(context_.pods, LabelKeyOf(application_->meta));
  snapshot_.restored_pod.reset();
  if (!restored.empty()) {
    const PodView& pod = *restored.front();
    snapshot_.restored_pod = {pod.meta.name, pod.driver ? std::optional(pod.driver->observed.attempt) : std::nullopt};
  }
  removed_executors_ = ObserveExecutors(context_.pods, key_, driver_.get(), memory, snapshot_);
  if (!IsShortOfExecutors(driver_.get(), snapshot_)) {
    memory.short_of_executors_since.reset();
    memory.refusal_reading.reset();
  } else if (!memory.short_of_executors_since) {
    memory.short_of_executors_since = context_.Now();
  }
  snapshot_.budget = context_.budgets.Of(application_->meta, memory);
  snapshot_.watch_is_failing = !context_.loop->Problem(ns_).ok();
}

void ApplicationReconcile::ObserveMemory() {
  const AttemptMemory& memory = Memory();
  snapshot_.now = context_.Now();
  snapshot_.settings = context_.options.settings;
  snapshot_.app.other_tries = OtherTriesOf(context_, *application_, snapshot_.app);
  snapshot_.events = memory.events;
  snapshot_.node = memory.node;
  snapshot_.driver_log = memory.driver_log;
  snapshot_.executor_log = memory.executor_log;
  snapshot_.failed_recordings = memory.failed_recordings;
  snapshot_.logs_kept = memory.logs_kept;
  snapshot_.short_of_executors_since = memory.short_of_executors_since;
  snapshot_.refusal_reading = memory.refusal_reading;
  snapshot_.companions_taken_back = memory.companions_taken_back;
  snapshot_.budget_failure = memory.budget_failure;
  snapshot_.inherited_at = memory.inherited_at;
  snapshot_.driver_may_exist = memory.driver_may_exist;
  snapshot_.unread_defaults =
      memory.defaults_generation == application_->meta.generation ? "" : spec_->DefaultsConfigMap();
  snapshot_.launch_warnings = memory.warnings;
  // If an earlier process launched the driver, the server's warnings are lost, but the builder's are still known.
  if (memory.warnings.empty() && objects_ && objects_->ok())
    snapshot_.launch_warnings = absl::StrJoin((*objects_)->warnings, "; ");
  // An edit may have fixed what was refused.
  snapshot_.launch_failure = memory.generation == application_->meta.generation ? memory.failure : std::nullopt;
}

void ApplicationReconcile::ObserveQueue() {
  const bool awaits_launch = snapshot_.status.phase() == steps::Phase::kInitializing && !driver_;
  const steps::QueueTerms& terms = snapshot_.queue_terms = context_.QueueTermsIn(ns_);
  const bool needs_admission = awaits_launch && !snapshot_.app.deleting && terms.any();
  const bool needs_room = needs_admission || (terms.counts_all_executors && !snapshot_.gated_executors.empty());
  // Each retry after a refusal asks for admission again.
  if (needs_admission) context_.NoteRefusal(key_, false);
  snapshot_.queue = needs_room ? context_.options.queue->PlaceOf(context_.queue_source, key_) : std::nullopt;
  snapshot_.queue_is_incomplete = needs_room && !snapshot_.queue;
  snapshot_.was_queued = Memory().was_queued = Memory().was_queued || needs_admission;
}

bool ApplicationReconcile::HasPendingEdit() const {
  if (!driver_ || driver_->driver->launched_spec.empty()) return false;
  return driver_->driver->generation != application_->meta.generation &&
         driver_->driver->launched_spec != context_.dialect->LaunchDigest(application_->spec.text());
}

absl::StatusOr<spark::DriverObjects>& ApplicationReconcile::Objects() {
  if (objects_) return *objects_;
  objects_ = context_.BuildAttempt(*application_, *spec_, snapshot_.status, &Memory());
  if (std::string warning = context_.workloads.WarningIfDisabled(*application_); objects_->ok() && !warning.empty())
    (*objects_)->warnings.push_back(std::move(warning));
  return *objects_;
}

std::string ApplicationReconcile::DriverNameInSpec() {
  const absl::StatusOr<spark::DriverObjects> objects = ObjectsToFind();
  return objects.ok() ? Text(At(objects->pod, "metadata", "name")) : "";
}

PodPtr ApplicationReconcile::PodNamed(const std::string& name) const {
  return unwatched_.pod && unwatched_.pod->meta.name == name ? unwatched_.pod : context_.pods.Get(kube::Key(ns_, name));
}

AttemptMemory& ApplicationReconcile::Memory() {
  AttemptMemory& memory = context_.memories[key_];
  if (memory.application_uid != application_->meta.uid || memory.attempt != snapshot_.status.attempt.id) {
    memory = {.application_uid = application_->meta.uid,
              .attempt = snapshot_.status.attempt.id,
              .inherited_at = context_.Now()};
  }
  return memory;
}

}  // namespace spark_operator::controllers
