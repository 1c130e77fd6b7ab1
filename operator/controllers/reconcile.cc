#include "operator/controllers/reconcile.h"

#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "operator/base/status.h"
#include "operator/controllers/abandoned.h"
#include "operator/controllers/applicant.h"
#include "operator/controllers/companions.h"
#include "operator/controllers/executors.h"
#include "operator/controllers/failed_executors.h"
#include "operator/controllers/pod_events.h"
#include "operator/kube/api_error.h"
#include "steps/steps.h"

namespace spark_operator::controllers {
namespace {

using Kind = steps::Action::Kind;

// A whole life takes about a dozen rounds. More means that someone keeps changing what we read.
constexpr int kMaxRounds = 40;
// While the other API's applications, which share the queue, are still being listed.
constexpr absl::Duration kListPause = absl::Milliseconds(250);

class Pass {
 public:
  Pass(ReconcileContext* context, std::string key) : context_(*context), key_(std::move(key)) {
    std::tie(ns_, name_) = kube::SplitKey(key_);
  }

  Task<absl::StatusOr<absl::Time>> Run() {
    for (int round = 0; round < kMaxRounds; ++round) {
      const absl::StatusOr<std::optional<absl::Time>> wake_at = co_await Round();
      if (!wake_at.ok() && !kube::IsConflict(wake_at.status())) co_return wake_at.status();
      if (wake_at.ok() && wake_at->has_value()) co_return **wake_at;
    }
    co_return absl::AbortedError("the application or its driver keeps changing");
  }

 private:
  // Returns nothing if there is more to decide.
  Task<absl::StatusOr<std::optional<absl::Time>>> Round() {
    if (!context_.covers(ns_)) co_return absl::InfiniteFuture();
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
    if (decision.status != snapshot_.status || !decision.action) {
      CO_ASSIGN_OR_RETURN(const bool wrote, co_await Record(decision.status));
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

  static absl::StatusOr<std::optional<absl::Time>> Again(const absl::Status& result) {
    if (!result.ok()) return result;
    return std::nullopt;
  }

  Task<absl::StatusOr<bool>> Record(steps::Status status) {
    return context_.recorder.Record(
        application_, std::move(status),
        [this](const steps::Status& wanted, const Json& stored) { return Encode(wanted, stored); });
  }

  Json Encode(const steps::Status& status, const Json& stored) const {
    apis::StatusContext about = {application_->meta.generation, application_->meta.uid, snapshot_.now};
    if (driver_) about.driver = driver_->driver->facts;
    return context_.dialect->EncodeStatus(snapshot_.app, status, about, stored);
  }

  // Decodes the cached application if it has changed. False if there is none to work on.
  bool Load() {
    const auto latest = std::static_pointer_cast<const ResourceView>(context_.applications.cache().Get(key_));
    if (!latest || latest->IsIdleSentinel()) return false;
    if (latest == application_) return true;
    const kube::ObjectMeta& meta = latest->meta;
    const Json stored = ParseJson(latest->status).value_or(Json());
    steps::Status status = context_.dialect->DecodeStatus(stored);
    const bool same_attempt =
        application_ && application_->meta.uid == meta.uid && snapshot_.status.attempt.id == status.attempt.id;
    const bool same_size = snapshot_.status.retries.raises == status.retries.raises;
    if (!same_attempt) snapshot_ = {.settings = context_.options.settings};
    if (!same_attempt || !same_size || application_->meta.generation != meta.generation) {
      spec_ = ParseJson(latest->spec).value_or(Json());
      objects_.reset();
    }
    application_ = latest;
    snapshot_.status = std::move(status);
    snapshot_.app = context_.dialect->DecodePolicy(spec_);
    snapshot_.app.has_finalizer = meta.HasFinalizer(context_.dialect->names().finalizer);
    snapshot_.app.deleting = meta.deletion_time.has_value();
    snapshot_.app.orphaning = meta.HasFinalizer("orphan");
    // The note is void once the other operator has had the application back and launched it again.
    foreign_attempt_ = context_.dialect->ForeignAttemptOf(stored);
    if (std::string_view note = latest->adopted; absl::ConsumeSuffix(&note, "/" + foreign_attempt_))
      snapshot_.app.adopted_spec = note;
    if (SpecMatters() && !Objects().ok()) {
      const absl::Status& error = Objects().status();
      snapshot_.app.problem = {{"InvalidSpec", std::string(error.message())}, absl::IsInvalidArgument(error)};
    }
    return true;
  }

  bool SpecMatters() const {
    if (snapshot_.status.history.empty()) return true;
    const steps::State state = snapshot_.status.current().state;
    return steps::PhaseOf(state) == steps::Phase::kInitializing || steps::IsFailure(state);
  }

  // What the spec asks for in this attempt. Built at most once.
  const absl::StatusOr<spark::DriverObjects>& Objects() {
    if (!objects_) {
      objects_ = context_.dialect->Build(IdentityOf(*application_, snapshot_.status, &Memory()), spec_,
                                         context_.options.read_template);
    }
    return *objects_;
  }

  AttemptMemory& Memory() {
    AttemptMemory& memory = context_.memories[key_];
    if (memory.application_uid != application_->meta.uid || memory.attempt != snapshot_.status.attempt.id) {
      memory = {.application_uid = application_->meta.uid,
                .attempt = snapshot_.status.attempt.id,
                .inherited_at = StatusTime()};
    }
    return memory;
  }

  // Completes the snapshot from the pod cache and from memory.
  void Observe() {
    AttemptMemory& memory = Memory();
    const AttemptDrivers drivers =
        SortDrivers(DriversOf(context_.pods.cache(), key_), application_->meta.uid, snapshot_.status);
    driver_ = drivers.current;
    snapshot_.driver = snapshot_.stray = std::nullopt;
    if (drivers.stray) snapshot_.stray = drivers.stray->driver->observed;
    snapshot_.ready_executors = 0;
    if (driver_) {
      snapshot_.driver = driver_->driver->observed;
      memory.driver_name = driver_->meta.name;
      memory.driver_may_exist = snapshot_.driver_is_absent = false;
      memory.unlisted.clear();
      for (const kube::ObjectPtr& pod : context_.pods.cache().Find(ReadyExecutorsOfRun(driver_->run))) {
        const std::string& owner = static_cast<const PodView&>(*pod).owning_pod_uid;
        if (owner.empty() || owner == driver_->meta.uid) ++snapshot_.ready_executors;
      }
    }
    if (snapshot_.app.lists_executors)
      snapshot_.executors = SeenExecutors(context_.pods.cache(), key_, driver_, memory);
    snapshot_.failed_executors.clear();
    if (driver_) snapshot_.failed_executors = FailedExecutors(context_.pods.cache(), *driver_, memory);
    snapshot_.now = StatusTime();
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

  bool IsLimited() const { return context_.options.admission != nullptr && context_.options.admission->IsLimited(ns_); }

  // False if the queue cannot tell yet.
  bool AskQueue() {
    const steps::Status& status = snapshot_.status;
    const bool is_early =
        status.history.empty() || steps::PhaseOf(status.current().state) == steps::Phase::kInitializing;
    const bool must_ask = is_early && !driver_ && !snapshot_.app.deleting && IsLimited();
    snapshot_.queue = must_ask ? context_.options.admission->PlaceOf(context_.member, key_) : std::nullopt;
    snapshot_.was_queued = Memory().was_queued = Memory().was_queued || must_ask;
    return !must_ask || snapshot_.queue;
  }

  Task<absl::Status> SetFinalizer(bool present) {
    Json patch = kube::FinalizerPatch(application_->meta, context_.dialect->names().finalizer, present);
    if (present && IsLimited() && !application_->arrival.empty())
      patch["metadata"]["annotations"][kArrivalAnnotation] = application_->arrival;
    co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
  }

  Task<absl::Status> Perform(steps::Action action) {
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

  Task<absl::Status> NoteSpec() {
    Json patch;
    patch["metadata"]["annotations"][kAdoptedAnnotation] = absl::StrCat(snapshot_.app.spec, "/", foreign_attempt_);
    co_return (co_await context_.applications.Patch(application_, std::move(patch))).status();
  }

  Task<absl::Status> Launch() {
    const std::string map = context_.dialect->DefaultsMap(spec_);
    if (!map.empty() && Memory().defaults_generation != application_->meta.generation) {
      CO_RETURN_IF_ERROR(co_await context_.launcher.ReadDefaults(application_->meta, map, &Memory()));
      application_.reset();  // The spec is validated again, now with them.
      co_return absl::OkStatus();
    }
    snapshot_.driver_is_absent = snapshot_.companions_deleted = false;
    co_await context_.launcher.Launch(application_->meta, Objects().value(), &Memory());
    co_return absl::OkStatus();
  }

  Task<absl::Status> DeletePodGroup() {
    std::vector<Companion> groups = Companions();
    std::erase_if(groups, [](const Companion& each) { return each.resource->kind != kube::kPodGroups.kind; });
    CO_RETURN_IF_ERROR(co_await context_.launcher.DeleteCompanions(application_->meta, std::move(groups)));
    snapshot_.pod_group_deleted = true;
    co_return absl::OkStatus();
  }

  Task<absl::Status> ReadDriver() {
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

  // The pod's own list if there is one. Otherwise whatever we or the spec know of.
  std::vector<Companion> Companions() {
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

  Task<absl::Status> ChangePod(Kind kind, kube::ObjectPtr pod) {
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
    if (kube::IsConflict(result.status())) co_return (co_await pods.Read(ns_, pod->meta.name)).status();
    if (result.ok() && !*result && driver_ == pod) snapshot_.driver_is_absent = true;
    co_return result.status();
  }

  // Another operator's status looks like ours under a schema that prunes, where adding to it is never tried.
  Task<absl::Status> CompleteForeignStatus() {
    const StatusRecorder::Encoder encode = [this](const steps::Status& status, Json stored) {
      stored["observedGeneration"] = 0;
      return Encode(status, stored);
    };
    co_return (co_await context_.recorder.Record(application_, snapshot_.status, encode)).status();
  }

  // Missing rights or a policy can block a request for good, and the owner should see why.
  Task<void> ExplainRefusal(absl::Status refusal) {
    steps::Status status = snapshot_.status;
    if (status.history.empty()) co_return;
    steps::SetWaiting(status, steps::Cause{"Forbidden", std::string(refusal.message())}, snapshot_.now);
    (co_await Record(std::move(status))).IgnoreError();
  }

  ReconcileContext& context_;
  const std::string key_;
  std::string ns_;
  std::string name_;
  ResourcePtr application_;
  Json spec_;
  std::string foreign_attempt_;
  std::optional<absl::StatusOr<spark::DriverObjects>> objects_;
  PodPtr driver_;
  steps::Snapshot snapshot_;
};

}  // namespace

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
               .value()),
      recorder(std::bind_front(&apis::Dialect::DecodeStatus, dialect), &applications),
      launcher(&dialect->names(), client, &pods),
      budgets(&dialect->names(), client) {}

Task<absl::StatusOr<absl::Time>> Reconcile(ReconcileContext* context, std::string key) {
  Pass pass(context, std::move(key));
  co_return co_await pass.Run();
}

}  // namespace spark_operator::controllers
