#include "operator/controllers/application/queue_entry.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "operator/controllers/application/executors.h"
#include "operator/controllers/application/policies/policies.h"
#include "operator/controllers/application/policy.h"
#include "operator/pods/demand.h"
#include "steps/application/launch/admission.h"

namespace spark_operator::controllers {
namespace {

// `driver` is the live one, or null.
steps::QueuePods PodsOf(const PodStore& pods, const std::string& label_key, const PodView* driver) {
  steps::QueuePods found;
  absl::flat_hash_set<const PodView*> at_gate;
  if (driver != nullptr) {
    found.driver = driver->requests;
    for (const PodPtr& pod : GatedExecutorsOf(pods, *driver)) {
      found.gated.push_back({pod->meta.uid, pod->requests, pod->executor->gate->was_granted});
      at_gate.insert(pod.get());
    }
  }
  for (const PodPtr& pod : AllExecutorsOf(pods, label_key)) {
    const ExecutorView& executor = *pod->executor;
    const bool may_run = executor.takes_up_room && (!executor.gate || executor.gate->was_granted);
    if (may_run && !at_gate.contains(pod.get())) found.executors += pod->requests;
  }
  return found;
}

// Also gives the live driver, if there is one.
std::optional<AdmissionQueue::Reading> ReadAttempt(const ApplicationContext& context, const ResourcePtr& view,
                                                   const AdmissionQueue::Reading* known, bool needs_demand,
                                                   PodPtr& live_driver) {
  const std::string key = view->meta.key();
  std::vector<PodPtr> drivers = DriversOf(context.pods, key);
  if (view->IsIdleSentinel() || (view->summary.phase == steps::Phase::kTerminated && drivers.empty()))
    return std::nullopt;
  const steps::Status status = context.dialect->DecodeStatus(view->Status());
  const auto spec = context.dialect->DecodeSpecOver(view->Spec(), InheritedFields(context, *view, status));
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
  std::erase_if(drivers, [&](const PodPtr& pod) {
    return pod->owner_uid != view->meta.uid || !steps::TakesUpRoom(pod->driver->observed, setbacks);
  });
  std::optional<steps::QueueEntry> entry = steps::QueueEntryFor(app, status, !drivers.empty(), setbacks);
  if (!entry) return std::nullopt;
  entry->created = view->creation_timestamp;
  entry->arrival = view->arrival;
  entry->name = view->meta.name;
  AdmissionQueue::Reading reading = {*std::move(entry), absl::StrCat(view->meta.uid, "/", status.attempt.id)};
  if (status.waiting && status.waiting->position > 0) {
    reading.stored_position = status.waiting->position;
    reading.stored_since = status.waiting->since.value_or(absl::InfiniteFuture());
  }
  // Of several, the others are copies or are being stopped.
  const auto named = std::ranges::find(drivers, status.driver_uid, [](const PodPtr& pod) { return pod->meta.uid; });
  if (!drivers.empty()) live_driver = named != drivers.end() ? *named : drivers.front();
  if (!needs_demand) return reading;

  // The driver's annotation comes first, because the spec may have been edited since the launch.
  if (live_driver && live_driver->driver->observed.demand) {
    reading.entry.demand = *live_driver->driver->observed.demand;
    return reading;
  }
  const steps::MemoryRaises& raises = status.retries.raises;
  reading.demand_version = absl::StrCat(reading.attempt, "/", view->meta.generation, "/", raises.driver, "/",
                                        raises.executors, HasDefaults(*view, memory) ? "/defaults" : "",
                                        context.QueueTermsIn(view->meta.ns).counts_all_executors ? "/gated" : "");
  absl::StrAppend(&reading.demand_version, "/", PoliciesFor(context.options.common, *view).Version(),
                  SizingVersion(status));
  if (known != nullptr && known->attempt == reading.attempt) {
    // This stands if the objects no longer build, since a spec or a policy may be edited while the launch is under way.
    reading.entry.demand = known->entry.demand;
    if (known->demand_version == reading.demand_version) return reading;
  }
  if (const auto objects = context.BuildAttempt(*view, *spec, status, memory); objects.ok())
    reading.entry.demand = pods::DemandOf(objects->requests);
  return reading;
}

}  // namespace

std::optional<AdmissionQueue::Reading> ReadQueueEntry(const ApplicationContext& context, const std::string& key,
                                                      const AdmissionQueue::Reading* known,
                                                      const steps::QueueTerms& terms) {
  const ResourcePtr view = context.applications.Get(key);
  PodPtr driver;
  std::optional<AdmissionQueue::Reading> reading;
  if (view) reading = ReadAttempt(context, view, known, terms.limits_demand(), driver);
  // Executors outlive their application for a while, and then count under the name in their label.
  if (!terms.counts_all_executors || (!view && context.applications.GetByLabel(key))) return reading;
  steps::QueuePods pods = PodsOf(context.pods, view ? LabelKeyOf(view->meta) : key, driver.get());
  if (!reading && pods == steps::QueuePods()) return std::nullopt;
  if (!reading) reading = {.entry = {.due = absl::InfiniteFuture()}};
  reading->entry.pods = std::move(pods);
  return reading;
}

std::vector<std::string> QueueKeys(const ApplicationContext& context, std::string_view ns) {
  std::vector<std::string> keys;
  for (const ResourcePtr& each : context.applications.List(ns)) keys.push_back(each->meta.key());
  for (const PodPtr& pod : context.pods.List(ns)) {
    if (pod->executor && HasApplicationLabel(*pod)) keys.push_back(LabelKeyOf(*pod));
  }
  return keys;
}

}  // namespace spark_operator::controllers
