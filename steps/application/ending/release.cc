#include "steps/application/ending/release.h"

#include "observers/driver_running.h"
#include "steps/application/ending/restart.h"
#include "steps/application/live/lost_node.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

bool MayLaunchAgain(const Snapshot& in) {
  const Phase phase = in.status.phase();
  if (in.app.deleting || phase == Phase::kTerminated) return false;
  return phase != Phase::kStopping || NextAttempt(in.app, in.status);
}

StepResult StopPod(const Snapshot& in, const observers::Pod& pod) {
  // Forcing a pod off a lost node would let the next driver run beside it.
  if (pod.deletion && LostSince(in, pod) && MayLaunchAgain(in)) return WaitForStop(pod, absl::InfiniteFuture());
  // Grace counts from the deletion, however long the pod has run.
  const absl::Time force_at = (pod.deletion ? pod.deletion->began : in.now) + in.app.timeouts.force_deletion;
  if (in.now >= force_at) return request::DeletePod{.name = pod.name, .force = true};
  if (!pod.deletion) return request::DeletePod{pod.name};
  return WaitForStop(pod, force_at);
}

// The finalizer comes off first, because a finished pod without one is deleted in a single step.
StepResult RemoveStoppedPod(const Driver& driver) {
  if (driver.has_finalizer) return request::ReleasePod{driver.pod.name};
  if (!driver.pod.deletion) return request::DeletePod{driver.pod.name};
  return Proceed{};
}

}  // namespace

StepResult ReleaseAttempt(const Snapshot& in) {
  if (!in.driver && !in.driver_is_absent) return request::FindDriver{};
  if (in.driver && !in.driver->pod.stopped()) return StopPod(in, in.driver->pod);
  // The pod lists its companions, so it outlives them: after a crash it still says what is left.
  if (!in.companions_deleted) return request::DeleteCompanions{};
  return in.driver ? RemoveStoppedPod(*in.driver) : Proceed{};
}

Wait WaitForStop(const observers::Pod& pod, absl::Time until) {
  return {until, Cause{Reason::kDriverTerminating, "Waiting for the driver pod " + pod.name + " to stop."}};
}

bool HasEnded(const Driver& driver) { return observers::DriverEnding(driver.pod).has_value(); }

bool IsDoneWith(const Driver& driver) { return driver.pod.stopped() && driver.pod.deletion && !driver.has_finalizer; }

StepResult StrayStep(const Snapshot& in) {
  if (!in.stray) return Proceed{};
  return in.stray->pod.stopped() ? RemoveStoppedPod(*in.stray) : StopPod(in, in.stray->pod);
}

}  // namespace spark_operator::steps
