#include <algorithm>

#include "steps/application/ending/release.h"
#include "steps/application/launch/workload.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

bool HasLingeringSidecars(const Driver& driver) {
  const observers::Pod& pod = driver.pod;
  return pod.spark() != nullptr && pod.spark()->exit && !pod.stopped() && !pod.deletion && !driver.told_to_stop;
}

// The driver that is kept has been released, and only one that timed out may run on. Any other live one was created
// after we gave up on it, or is a copy that has outlived its original.
bool IsLateOrCopy(const Snapshot& in) {
  if (HasEnded(*in.driver)) return false;
  const Entry* ending = CurrentEnding(in.status);
  const bool had_ended = ending != nullptr && (ending->state == State::kSucceeded || ending->state == State::kFailed);
  return in.driver->has_finalizer || (had_ended && !in.driver->is_foreign && !in.driver->told_to_stop);
}

StepResult WhileRetained(const Snapshot& in) {
  const absl::Time since = in.status.current().at;
  const absl::Time release_at = since + std::min(in.app.retention.keep_for, in.app.retention.time_to_live);
  const bool takes_up_room = in.driver && !in.driver->pod.stopped();
  // A driver that timed out may run on, but not on quota that Kueue wants back.
  const std::optional<Cause> eviction = kueue::Eviction(in.kueue);
  if (in.now >= release_at || (eviction && (!in.driver || in.driver->pod.deletion || !HasEnded(*in.driver)))) {
    if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
    return MoveTo{State::kResourceReleased, eviction.value_or(Cause{.message = "The retention period is over."})};
  }
  if (!takes_up_room) {
    if (StepResult pending = FinishWorkload(in); !std::holds_alternative<Proceed>(pending)) return pending;
  }
  if (!in.driver) return Wait{release_at};
  if (IsLateOrCopy(in)) return ReleaseAttempt(in);
  if (in.driver->has_finalizer) return request::ReleasePod{in.driver->pod.name};
  if (!HasLingeringSidecars(*in.driver)) return Wait{release_at};
  // A later reconcile would not find a driver that the watch cannot see.
  const absl::Time stop_at = in.driver->unwatched ? since : since + in.settings.sidecar_grace;
  if (in.now < stop_at) return Wait{std::min(stop_at, release_at)};
  // A workflow's task goes by the pod's phase.
  const Entry* ending = CurrentEnding(in.status);
  if (in.app.task_try && ending != nullptr && ending->state == State::kSucceeded) return request::CompletePod{};
  return request::StopContainers{};
}

}  // namespace

StepResult TerminatedStep(const Snapshot& in) {
  const std::vector<Entry>& history = in.status.history;
  if (in.status.current().state == State::kTerminatedWithoutReleaseResources) return WhileRetained(in);
  // A create that timed out may land after we gave up on it.
  if (in.driver && !IsDoneWith(*in.driver)) return ReleaseAttempt(in);
  if (StepResult pending = ReleaseQuota(in); !std::holds_alternative<Proceed>(pending)) return pending;
  const absl::Time stopped = history[std::max<size_t>(history.size(), 2) - 2].at;
  const absl::Time expires = stopped + in.app.retention.time_to_live;
  if (in.now < expires) return Wait{expires};
  return request::DeleteApplication{};
}

}  // namespace spark_operator::steps
