#include "operator/controllers/application/reconcile.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "operator/base/status.h"
#include "operator/controllers/application/executor_requests.h"
#include "operator/controllers/application/executor_trouble.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/leftovers.h"
#include "operator/controllers/application/pass.h"
#include "operator/controllers/application/queue_entry.h"
#include "operator/kube/api_error.h"
#include "operator/pods/pod_reader.h"
#include "steps/application/release.h"
#include "steps/application/steps.h"

namespace spark_operator::controllers {
namespace {

// A whole life takes about a dozen rounds. More means that someone keeps changing what we read.
constexpr int kMaxRounds = 40;
// While the other API's applications, which share the queue, are still being listed.
constexpr absl::Duration kListPause = absl::Milliseconds(250);
constexpr absl::Duration kWatchPause = absl::Seconds(1);

absl::StatusOr<std::optional<absl::Time>> Again(const absl::Status& result) {
  if (!result.ok()) return result;
  return std::nullopt;
}

}  // namespace

Task<absl::StatusOr<absl::Time>> Pass::Run() {
  for (int round = 0; round < kMaxRounds; ++round) {
    const absl::StatusOr<std::optional<absl::Time>> wake_at = co_await Round();
    if (!wake_at.ok() && !kube::IsConflict(wake_at.status())) co_return wake_at.status();
    if (wake_at.ok() && wake_at->has_value()) co_return **wake_at;
  }
  co_return absl::AbortedError("the application or its driver keeps changing");
}

Task<absl::StatusOr<std::optional<absl::Time>>> Pass::Round() {
  if (!context_.loop->Covers(ns_)) co_return absl::InfiniteFuture();
  context_.loop->CatchUp(key_);
  if (context_.applications.cache().InDoubt(key_)) {
    co_return Again((co_await context_.applications.Read(ns_, name_)).status());
  }
  CO_RETURN_IF_ERROR(co_await ReleaseAbandoned(&context_, ns_, name_));
  CO_RETURN_IF_ERROR(co_await FinishDeletions(&context_, key_));
  if (!Load()) {
    context_.memories.erase(key_);
    co_return absl::InfiniteFuture();
  }
  Observe();
  if (!AskQueue()) co_return snapshot_.now + kListPause;
  const steps::Decision decision = steps::Decide(snapshot_);
  if (GivesUpOnDriver(decision.status)) {
    // A watch that is down or stalled hides that the driver has started or ended, and that its executors have come.
    if (!std::exchange(has_read_driver_, true))
      co_return Again((co_await context_.pods.Read(ns_, driver_->meta.name)).status());
    if (decision.status.current().state == steps::State::kExecutorsStartTimedOut && !context_.loop->Problem(ns_).ok())
      co_return snapshot_.now + kWatchPause;
  }
  if (decision.status != snapshot_.status || !decision.action) {
    const absl::StatusOr<bool> recorded = co_await Record(decision.status);
    // One that has no room for its last words must still be able to go.
    if (!snapshot_.app.deleting || !kube::IsTooLarge(recorded.status())) CO_RETURN_IF_ERROR(recorded.status());
    const bool wrote = recorded.value_or(false);
    if (!decision.action) {
      ForgetRecordedExecutors(snapshot_.executors, Memory());
      ForgetCountedFailures(snapshot_.failed_executors, Memory());
    }
    if (wrote && !decision.wake_at) co_return std::nullopt;
    // Not every API has a name for every state. This pass goes on from it, and a later one finds it again.
    if (!decision.action && !decision.wake_at) snapshot_.status = decision.status;
  }
  if (decision.action) {
    const absl::Status result = co_await Perform(*decision.action);
    if (kube::HttpCode(result) == 403) co_await ExplainRefusal(result);
    co_return Again(result);
  }
  if (!decision.wake_at) co_return std::nullopt;
  if (steps::PhaseOf(decision.status.current().state) == steps::Phase::kTerminated) {
    context_.memories.erase(key_);
  } else if (snapshot_.app.lists_executors) {
    CO_RETURN_IF_ERROR(co_await ResizeExecutors(context_.client, &context_.pods, key_, &Memory()));
  }
  co_return decision.wake_at;
}

bool Pass::GivesUpOnDriver(const steps::Status& next) const {
  if (!driver_ || steps::HasEnded(driver_->driver->observed)) return false;
  return std::ranges::any_of(steps::EntriesSince(snapshot_.status, next), steps::IsFailure, &steps::Entry::state);
}

Task<absl::StatusOr<bool>> Pass::Record(steps::Status status) {
  context_.recording[key_] = application_->meta.version;
  const absl::Cleanup done = [this] { context_.recording.erase(key_); };
  const StatusRecorder::Encoder encode = std::bind_front(&Pass::Encode, this);
  co_return co_await context_.recorder.Record(application_, std::move(status), encode, &stored_);
}

Json Pass::Encode(const steps::Status& status, const Json& stored) const {
  apis::StatusContext about = {application_->meta.generation, application_->meta.uid, snapshot_.now};
  if (driver_) about.driver = driver_->driver->facts;
  return context_.dialect->EncodeStatus(snapshot_.app, status, about, stored);
}

bool Pass::Load() {
  const auto latest = std::static_pointer_cast<const ResourceView>(context_.applications.cache().Get(key_));
  if (!latest || latest->IsIdleSentinel()) return false;
  if (latest == application_) return true;
  const kube::ObjectMeta& meta = latest->meta;
  stored_ = latest->Status();
  steps::Status status = context_.dialect->DecodeStatus(stored_);
  const bool same_attempt =
      application_ && application_->meta.uid == meta.uid && snapshot_.status.attempt.id == status.attempt.id;
  const bool same_size = snapshot_.status.retries.raises == status.retries.raises;
  if (!same_attempt) snapshot_ = {};
  if (!same_attempt || !same_size || application_->meta.generation != meta.generation) {
    spec_ = context_.dialect->DecodeSpec(latest->Spec());
    objects_.reset();
  }
  application_ = latest;
  snapshot_.status = std::move(status);
  snapshot_.app = spec_->policy();
  snapshot_.app.has_finalizer = meta.HasFinalizer(context_.dialect->names().finalizer);
  snapshot_.app.deleting = meta.deletion_time.has_value();
  snapshot_.app.orphaning = meta.HasFinalizer("orphan");
  // The note is void once the other operator has had the application back and launched it again.
  foreign_attempt_ = context_.dialect->ForeignAttemptOf(stored_);
  if (std::string_view note = latest->adopted; absl::ConsumeSuffix(&note, "/" + foreign_attempt_))
    snapshot_.app.adopted_spec = note;
  if (SpecMatters() && !Objects().ok()) {
    const absl::Status& error = Objects().status();
    snapshot_.app.problem = {{"InvalidSpec", std::string(error.message())}, absl::IsInvalidArgument(error)};
  }
  return true;
}

bool Pass::SpecMatters() const {
  if (snapshot_.status.history.empty()) return true;
  const steps::State state = snapshot_.status.current().state;
  return steps::PhaseOf(state) == steps::Phase::kInitializing || steps::IsFailure(state);
}

const absl::StatusOr<spark::DriverObjects>& Pass::Objects() {
  if (!objects_) objects_ = BuildAttempt(context_, *application_, *spec_, snapshot_.status, &Memory());
  return *objects_;
}

AttemptMemory& Pass::Memory() {
  AttemptMemory& memory = context_.memories[key_];
  if (memory.application_uid != application_->meta.uid || memory.attempt != snapshot_.status.attempt.id) {
    memory = {.application_uid = application_->meta.uid,
              .attempt = snapshot_.status.attempt.id,
              .inherited_at = StatusTime()};
  }
  return memory;
}

void Pass::Observe() {
  AttemptMemory& memory = Memory();
  const AttemptDrivers drivers =
      SortDrivers(DriversOf(context_.pods.cache(), key_), application_->meta.uid, snapshot_.status);
  driver_ = drivers.current;
  snapshot_.driver = snapshot_.stray = std::nullopt;
  if (drivers.stray) snapshot_.stray = drivers.stray->driver->observed;
  snapshot_.ready_executors = 0;
  snapshot_.failed_executors.clear();
  snapshot_.stuck_executor.reset();
  if (driver_) {
    snapshot_.driver = driver_->driver->observed;
    memory.driver_name = driver_->meta.name;
    memory.driver_may_exist = snapshot_.driver_is_absent = false;
    memory.unlisted.clear();
    ObserveExecutors(context_.pods.cache(), *driver_, memory, snapshot_);
  }
  if (snapshot_.app.lists_executors) snapshot_.executors = SeenExecutors(context_.pods.cache(), key_, driver_, memory);
  snapshot_.now = StatusTime();
  snapshot_.settings = context_.options.settings;
  snapshot_.events = memory.events;
  snapshot_.budget = context_.budgets.Of(application_->meta, memory);
  snapshot_.budget_failure = memory.budget_failure;
  snapshot_.inherited_at = memory.inherited_at;
  snapshot_.driver_may_exist = memory.driver_may_exist;
  snapshot_.launch_warnings = memory.warnings;
  // An earlier process may have launched it. The server's warnings went with that, but ours can be had again.
  if (memory.warnings.empty() && objects_ && objects_->ok())
    snapshot_.launch_warnings = absl::StrJoin((*objects_)->warnings, "; ");
  // An edit may have fixed what was refused.
  snapshot_.launch_failure = memory.generation == application_->meta.generation ? memory.failure : std::nullopt;
}

bool Pass::IsLimited() const {
  return context_.options.admission != nullptr && context_.options.admission->IsLimited(ns_);
}

bool Pass::AskQueue() {
  const bool is_early = snapshot_.status.phase() == steps::Phase::kInitializing;
  const bool must_ask = is_early && !driver_ && !snapshot_.app.deleting && IsLimited();
  snapshot_.queue = must_ask ? context_.options.admission->PlaceOf(context_.member, key_) : std::nullopt;
  snapshot_.was_queued = Memory().was_queued = Memory().was_queued || must_ask;
  return !must_ask || snapshot_.queue;
}

ReconcileContext::ReconcileContext(const apis::Dialect* dialect, kube::Client* client, const ControllerOptions& options)
    : dialect(dialect),
      client(client),
      options(options),
      applications(client, ResourceOf(dialect->names()),
                   ResourceDecoder({std::bind_front(&apis::Dialect::GlanceAt, dialect),
                                    dialect->names().passes_labels_on, true, dialect->names().finalizer}),
                   options.selector),
      pods(client, kube::kPods, std::bind_front(DecodePod, std::cref(dialect->names())),
           LabelSelector::Parse(dialect->names().operator_label.first + "=" + dialect->names().operator_label.second)
               .value(),
           UnreadPodFields()),
      recorder(std::bind_front(&apis::Dialect::DecodeStatus, dialect), &applications),
      launcher(&dialect->names(), client, &pods),
      budgets(&dialect->names(), client) {}

Task<absl::StatusOr<absl::Time>> Reconcile(ReconcileContext* context, std::string key) {
  Pass pass(context, std::move(key));
  co_return co_await pass.Run();
}

}  // namespace spark_operator::controllers
