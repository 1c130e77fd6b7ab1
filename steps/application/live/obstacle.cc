#include "steps/application/live/obstacle.h"

#include <algorithm>

#include "observers/driver_start.h"

namespace spark_operator::steps {
namespace {

// The kubelet alternates between ErrImagePull and ImagePullBackOff. Status keeps the first, which says more.
Cause WithoutBackOff(const Cause& cause, const Status& status) {
  const bool backs_off = cause.reason == Reason::kImagePullBackOff;
  return backs_off && status.waiting && status.waiting->cause.reason == Reason::kErrImagePull ? status.waiting->cause
                                                                                              : cause;
}

}  // namespace

std::optional<Cause> ObstacleOf(const Snapshot& in) {
  const observers::Pod& pod = in.driver->pod;
  if (observers::IsBeingSetUp(pod)) return in.events ? in.events->obstacle : std::nullopt;
  return observers::DriverObstacle(pod).transform([&](const Cause& cause) { return WithoutBackOff(cause, in.status); });
}

Wait WaitForExecutors(const Snapshot& in) {
  constexpr absl::Duration kUsualWait = absl::Seconds(30);
  // A job that has some executors and was not told to wait for more is making progress.
  const bool has_enough = in.ready_executors > 0 && PhaseOf(in.status.current().state) == Phase::kRunning;
  if (!in.stuck_executor || has_enough) return {};
  const absl::Time due = in.stuck_executor->created + kUsualWait;
  return in.now < due ? Wait{due} : Wait{.cause = WithoutBackOff(in.stuck_executor->cause, in.status)};
}

absl::Time NextEventsRead(const Snapshot& in) {
  constexpr absl::Duration kUsualSetUp = absl::Seconds(5);
  if (!observers::IsBeingSetUp(in.driver->pod)) return absl::InfiniteFuture();
  const absl::Time since = in.driver->pod.scheduled_at.value_or(in.status.current().at);
  if (!in.events) return since + kUsualSetUp;
  return in.events->read_at + std::clamp(in.events->read_at - since, kUsualSetUp, absl::Minutes(1));
}

}  // namespace spark_operator::steps
