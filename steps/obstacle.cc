#include "steps/obstacle.h"

#include <algorithm>

#include "observers/driver_start.h"

namespace spark_operator::steps {

std::optional<Cause> ObstacleOf(const Snapshot& in) {
  const observers::Pod& pod = in.driver->pod;
  if (observers::IsBeingSetUp(pod)) return in.events ? in.events->obstacle : std::nullopt;
  std::optional<Cause> obstacle = observers::DriverObstacle(pod);
  // The kubelet alternates between these two, and the first says more.
  const bool backs_off = obstacle && obstacle->reason == "ImagePullBackOff";
  if (backs_off && in.status.waiting && in.status.waiting->cause.reason == "ErrImagePull")
    return in.status.waiting->cause;
  return obstacle;
}

absl::Time NextLookAtEvents(const Snapshot& in) {
  constexpr absl::Duration kUsualSetUp = absl::Seconds(5);
  if (!observers::IsBeingSetUp(in.driver->pod)) return absl::InfiniteFuture();
  const absl::Time since = in.driver->pod.scheduled_at.value_or(in.status.current().at);
  if (!in.events) return since + kUsualSetUp;
  return in.events->read_at + std::clamp(in.events->read_at - since, kUsualSetUp, absl::Minutes(1));
}

}  // namespace spark_operator::steps
