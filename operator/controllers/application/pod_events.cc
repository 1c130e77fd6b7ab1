#include "operator/controllers/application/pod_events.h"

#include "observers/diagnosis.h"
#include "operator/kube/events.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {

Task<void> ReadPodEvents(kube::Client* client, kube::ObjectMeta pod, absl::Time now, AttemptMemory* memory) {
  const absl::StatusOr<std::vector<kube::Event>> events = co_await kube::EventsAbout(client, pod.ns, pod.uid);
  const bool is_first = !memory->events;
  if (is_first) memory->events.emplace();
  memory->events->read_at = now;
  if (!events.ok()) {
    if (is_first) {
      LogAbout({kube::kPods.kind, pod.ns, pod.name, memory->attempt}, LogLevel::kWarning,
               "cannot read why the driver is not starting", {{"error", events.status().message()}});
    }
    co_return;
  }
  std::vector<observers::PodEvent> seen;
  for (const kube::Event& event : *events)
    seen.push_back({{steps::Reason::Named(event.reason), event.message}, event.at});
  memory->events->obstacle = observers::ObstacleInEvents(seen);
}

}  // namespace spark_operator::controllers
