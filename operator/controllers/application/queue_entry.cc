#include "operator/controllers/application/queue_entry.h"

#include "absl/strings/str_cat.h"
#include "operator/controllers/application/demand.h"
#include "operator/controllers/application/policy.h"
#include "steps/application/launch/admission.h"

namespace spark_operator::controllers {

std::optional<AdmissionQueue::Reading> ReadQueueEntry(const ApplicationContext& context, const std::string& key,
                                                      const AdmissionQueue::Reading* known, bool needs_demand) {
  const ResourcePtr view = context.applications.Get(key);
  if (!view || view->IsIdleSentinel()) return std::nullopt;
  const auto spec = context.dialect->DecodeSpec(view->Spec());
  const steps::Status status = context.dialect->DecodeStatus(view->Status());
  steps::Application app = PolicyOf(context, *view, *spec);
  app.other_tries = OtherTriesOf(context, *view, app);
  const auto found = context.memories.find(key);
  const AttemptMemory* memory = found == context.memories.end() ? nullptr : &found->second;
  steps::Setbacks setbacks;
  const bool is_remembered =
      memory != nullptr && memory->application_uid == view->meta.uid && memory->attempt == status.attempt.id;
  // A driver that the cache cannot show keeps its room through any setback.
  if (is_remembered && !memory->driver_may_exist && !memory->has_unwatched_driver)
    setbacks = {memory->is_refused, memory->generation == view->meta.generation ? memory->failure : std::nullopt};
  std::vector<PodPtr> drivers = DriversOf(context.pods, key);
  std::erase_if(drivers, [&](const PodPtr& pod) {
    return pod->owner_uid != view->meta.uid || !steps::TakesUpRoom(pod->driver->observed, setbacks);
  });
  std::optional<steps::QueueEntry> entry = steps::QueueEntryFor(app, status, !drivers.empty(), setbacks);
  if (!entry) return std::nullopt;
  entry->created = view->creation_timestamp;
  entry->arrival = view->arrival;
  entry->name = view->meta.name;
  AdmissionQueue::Reading reading = {*std::move(entry), absl::StrCat(view->meta.uid, "/", status.attempt.id)};
  if (!needs_demand) return reading;

  // The driver's annotation comes first, because the spec may have been edited since the launch.
  if (!drivers.empty() && drivers.front()->driver->demand) {
    reading.entry.demand = *drivers.front()->driver->demand;
    return reading;
  }
  const steps::MemoryRaises& raises = status.retries.raises;
  reading.demand_version = absl::StrCat(reading.attempt, "/", view->meta.generation, "/", raises.driver, "/",
                                        raises.executors, HasDefaults(*view, memory) ? "/defaults" : "");
  if (known != nullptr && known->demand_version == reading.demand_version) {
    reading.entry.demand = known->entry.demand;
  } else if (const auto objects = context.BuildAttempt(*view, *spec, status, memory); objects.ok()) {
    reading.entry.demand = DemandOf(objects->requests);
  }
  return reading;
}

}  // namespace spark_operator::controllers
