#include "operator/controllers/schedule/schedule_controller.h"

#include "absl/time/clock.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/companions.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {
namespace {

namespace kubeflow = apis::kubeflow;

struct RunView : kube::Object {
  std::string schedule_key;  // Empty if no schedule owns it.
  steps::ScheduledRun run;
};

kube::ObjectPtr DecodeRun(const Json& object, const kube::Object* /*previous*/) {
  const apis::ApiNames& names = kubeflow::ScheduleNames();
  const Json& owner = kube::OwnerOfKind(At(object, "metadata"), names.api_version, names.kind);
  auto view = std::make_shared<RunView>();
  view->meta = kube::ReadMeta(object);
  view->run = kubeflow::DecodeRun(object);
  if (owner.is_null()) return view;
  view->schedule_key = kube::Key(view->meta.ns, Text(At(owner, "name")));
  view->index_keys = {kube::Key(view->meta.ns, Text(At(owner, "uid")))};
  return view;
}

std::string RunsOf(const kube::ObjectMeta& schedule) { return kube::Key(schedule.ns, schedule.uid); }

steps::ScheduleStatus StatusOf(const ResourceView& schedule) {
  return kubeflow::DecodeScheduleStatus(schedule.Status());
}

}  // namespace

ScheduleController::ScheduleController(const Executor& executor, const kubeflow::Kubeflow* dialect,
                                       kube::Client* client, EventRecorder* events, const ControllerOptions& options)
    : dialect_(dialect),
      events_(events),
      read_template_(options.read_template),
      schedules_(
          client, ResourceOf(kubeflow::ScheduleNames()),
          ResourceDecoder({.glance = kubeflow::GlanceAtSchedule, .keeps_labels = true, .may_be_sentinel = false}),
          options.selector),
      runs_(client, ResourceOf(dialect->names()), DecodeRun, LabelSelector::Parse(kubeflow::kScheduleLabel).value()),
      loop_(executor, client,
            {.sources = {{&schedules_}, {&runs_}},
             .kind = kubeflow::ScheduleNames().kind,
             .parallelism = kMinorParallelism,
             .reconcile = std::bind_front(&ScheduleController::Reconcile, this),
             .forget = [this](const std::string& key) { memories_.erase(key); }}) {
  schedules_.cache().SetListener([this](const kube::Object* before, const kube::Object* after) {
    loop_.Add((after != nullptr ? after : before)->meta.key(), kube::Lane::kUrgent);
  });
  runs_.cache().SetListener(std::bind_front(&ScheduleController::OnRun, this));
}

// It does one thing. The change that this causes brings the schedule back for the next.
Task<absl::StatusOr<absl::Time>> ScheduleController::Reconcile(std::string key) {
  if (schedules_.cache().InDoubt(key))
    CO_RETURN_IF_ERROR((co_await schedules_.Read(kube::SplitKey(key).first, kube::SplitKey(key).second)).status());
  const auto schedule = std::static_pointer_cast<const ResourceView>(schedules_.cache().Get(key));
  if (!schedule || schedule->meta.deletion_time) {
    memories_.erase(key);
    co_return absl::InfiniteFuture();
  }
  Memory& memory = memories_[key];
  if (memory.uid != schedule->meta.uid) memory = {.uid = schedule->meta.uid};
  const kubeflow::ScheduleSpec spec = kubeflow::DecodeScheduleSpec(schedule->Spec());
  steps::ScheduleSnapshot snapshot = Observe(*schedule, spec, memory);
  const steps::ScheduleDecision decision = steps::DecideSchedule(snapshot);
  absl::Status result = co_await Record(schedule, decision, &memory);
  if (result.ok() && decision.status != snapshot.status) co_return snapshot.now;

  if (result.ok() && decision.start) {
    result = co_await Start(schedule, spec, *decision.start, &memory);
    if (result.ok()) co_return snapshot.now;
    // With no refusal, the run may exist after all.
    if (kube::HttpCode(result) / 100 == 4 || absl::IsAlreadyExists(result)) {
      snapshot.refusal = result.message();
      (co_await Record(schedule, steps::DecideSchedule(snapshot), &memory)).IgnoreError();
    }
  } else if (result.ok() && !decision.remove.empty()) {
    const kube::ObjectPtr run = runs_.cache().Get(kube::Key(schedule->meta.ns, decision.remove));
    if (run) result = (co_await runs_.Delete(run)).status();
  }
  if (kube::IsConflict(result)) co_return snapshot.now + kFirstStatusRetry;
  CO_RETURN_IF_ERROR(result);
  co_return decision.wake_at;
}

steps::ScheduleSnapshot ScheduleController::Observe(const ResourceView& schedule, const kubeflow::ScheduleSpec& spec,
                                                    const Memory& memory) const {
  steps::ScheduleSnapshot in = {.now = absl::Now(),
                                .created = schedule.stamped,
                                .was_edited = schedule.meta.generation > 1,
                                .suspended = spec.suspend,
                                .status = StatusOf(schedule)};
  const absl::StatusOr<steps::Schedule> decoded = kubeflow::DecodeSchedule(spec);
  const Json sample = kubeflow::BuildRun(schedule.Identity(), spec, in.created, dialect_->options());
  const absl::Status validity =
      decoded.ok() ? kubeflow::BuildTemplate(*dialect_, sample, read_template_).status() : decoded.status();
  if (validity.ok()) in.schedule = *decoded;
  in.problem = steps::Shortened(validity.message());
  for (const kube::ObjectPtr& run : runs_.cache().Find(RunsOf(schedule.meta))) {
    in.runs.push_back(static_cast<const RunView&>(*run).run);
  }
  const std::optional<steps::ScheduledRun>& started = memory.last_started;
  if (!started || started->tick != in.status.next_run) return in;
  std::erase_if(in.runs, [&](const steps::ScheduledRun& run) { return run.name == started->name; });
  in.runs.push_back(*started);
  return in;
}

Task<absl::Status> ScheduleController::Record(ResourcePtr schedule, steps::ScheduleDecision decision, Memory* memory) {
  absl::Status written;
  if (decision.status != StatusOf(*schedule))
    written = co_await WriteStatus(&schedules_, schedule, kubeflow::EncodeScheduleStatus(decision.status));
  // Also after a failed write, which may have landed, and would then take the reason for a missed tick with it.
  if (decision.notice && std::exchange(memory->last_told, decision.notice->cause) != decision.notice->cause)
    events_->Tell(schedules_.resource(), schedule->meta, *decision.notice);
  co_return written;
}

Task<absl::Status> ScheduleController::Start(ResourcePtr schedule, kubeflow::ScheduleSpec spec, absl::Time tick,
                                             Memory* memory) {
  const kube::ObjectMeta& meta = schedule->meta;
  Json run = kubeflow::BuildRun(schedule->Identity(), spec, tick, dialect_->options());
  run["metadata"]["ownerReferences"].push_back(kube::OwnerReference(schedules_.resource(), meta));
  const std::string name = Text(At(run, "metadata", "name"));
  CO_ASSIGN_OR_RETURN(const kube::ObjectPtr stored, co_await runs_.FindOrCreate(std::move(run), nullptr));
  if (!std::ranges::contains(stored->index_keys, RunsOf(meta))) co_return NameTaken(runs_.resource().kind, name);
  memory->last_started = static_cast<const RunView&>(*stored).run;
  memory->last_started->tick = tick;
  LogAbout({schedules_.resource().kind, meta.ns, meta.name}, LogLevel::kInfo, "started a run", {{"run", name}});
  co_return absl::OkStatus();
}

void ScheduleController::OnRun(const kube::Object* before, const kube::Object* after) {
  const auto* was = static_cast<const RunView*>(before);
  const auto* is = static_cast<const RunView*>(after);
  if (was != nullptr && is != nullptr && was->schedule_key == is->schedule_key && was->run.outcome == is->run.outcome &&
      was->run.deleting == is->run.deleting) {
    return;
  }
  for (const RunView* run : {was, is}) {
    if (run != nullptr && schedules_.cache().Get(run->schedule_key)) loop_.Add(run->schedule_key, kube::Lane::kUrgent);
  }
}

}  // namespace spark_operator::controllers
