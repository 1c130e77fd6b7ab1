// Builds an application's snapshot from the caches and from memory. No requests.

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {
namespace {

// Building the objects is costly, and tells something only before a launch, or when another attempt may follow.
bool NeedsValidation(const steps::Status& status) {
  return status.phase() == steps::Phase::kInitializing || steps::IsFailure(status.current().state);
}

}  // namespace

bool ApplicationReconcile::LoadApplication() {
  const ResourcePtr latest = context_.applications.Get(key_);
  if (!latest || latest->IsIdleSentinel()) return false;
  if (latest == application_) return true;
  const kube::ObjectMeta& meta = latest->meta;
  stored_status_ = context_.recorder.Read(*latest);
  const steps::Status& status = stored_status_.decoded;
  const bool same_attempt =
      application_ && application_->meta.uid == meta.uid && snapshot_.status.attempt.id == status.attempt.id;
  const bool same_size = snapshot_.status.retries.raises == status.retries.raises;
  if (!same_attempt) snapshot_ = {};
  if (!same_attempt || !same_size || application_->meta.generation != meta.generation) {
    spec_ = context_.dialect->DecodeSpec(latest->Spec());
    objects_.reset();
  }
  application_ = latest;
  snapshot_.status = status;
  snapshot_.app = spec_->policy();
  snapshot_.app.has_finalizer = meta.HasFinalizer(context_.dialect->names().finalizer);
  snapshot_.app.deleting = meta.deletion_time.has_value();
  snapshot_.app.orphaning = meta.HasFinalizer("orphan");
  // The annotation names the adopted attempt, so it no longer applies if the other operator has launched another since.
  foreign_attempt_ = context_.dialect->ForeignAttemptOf(stored_status_.json);
  if (std::string_view note = latest->adopted; absl::ConsumeSuffix(&note, "/" + foreign_attempt_))
    snapshot_.app.adopted_digest = note;
  if (NeedsValidation(snapshot_.status) && !Objects().ok()) {
    const absl::Status& error = Objects().status();
    snapshot_.app.problem = {{steps::Reason::kInvalidSpec, std::string(error.message())},
                             absl::IsInvalidArgument(error)};
  }
  return true;
}

void ApplicationReconcile::ObservePods() {
  AttemptMemory& memory = Memory();
  const AttemptDrivers drivers = SortDrivers(DriversOf(context_.pods, key_), application_->meta.uid, snapshot_.status);
  driver_ = drivers.current;
  snapshot_.driver = snapshot_.stray = std::nullopt;
  if (drivers.stray) snapshot_.stray = drivers.stray->driver->observed;
  if (driver_) {
    snapshot_.driver = driver_->driver->observed;
    memory.driver_name = driver_->meta.name;
    memory.driver_may_exist = snapshot_.driver_is_absent = false;
    memory.unlisted.clear();
  }
  removed_executors_ = ObserveExecutors(context_.pods, key_, driver_.get(), memory, snapshot_);
  snapshot_.budget = context_.budgets.Of(application_->meta, memory);
  snapshot_.watch_is_failing = !context_.loop->Problem(ns_).ok();
}

void ApplicationReconcile::ObserveMemory() {
  const AttemptMemory& memory = Memory();
  snapshot_.now = context_.Now();
  snapshot_.settings = context_.options.settings;
  snapshot_.events = memory.events;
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
  const bool needs_admission = awaits_launch && !snapshot_.app.deleting && HasQueue();
  snapshot_.queue = needs_admission ? context_.options.queue->PlaceOf(context_.queue_source, key_) : std::nullopt;
  snapshot_.queue_is_incomplete = needs_admission && !snapshot_.queue;
  snapshot_.was_queued = Memory().was_queued = Memory().was_queued || needs_admission;
}

const absl::StatusOr<spark::DriverObjects>& ApplicationReconcile::Objects() {
  if (!objects_) objects_ = context_.BuildAttempt(*application_, *spec_, snapshot_.status, &Memory());
  return *objects_;
}

spark::DriverObjects ApplicationReconcile::TakeObjects() {
  Objects().IgnoreError();
  return std::exchange(objects_, std::nullopt).value().value();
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

bool ApplicationReconcile::HasQueue() const {
  return context_.options.queue != nullptr && context_.options.queue->IsLimited(ns_);
}

}  // namespace spark_operator::controllers
