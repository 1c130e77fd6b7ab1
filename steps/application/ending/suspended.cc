// The state in which an application stays after its attempt was stopped by spec.suspend or by Kueue.

#include "steps/application/ending/release.h"
#include "steps/application/ending/restart.h"
#include "steps/application/launch/workload.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// These waits begin only after the attempt's objects have gone, so a later reconcile need not look for them.
bool IsKnownToBeReleased(const Snapshot& in) {
  if (in.driver || !in.status.waiting) return false;
  return IsSuspended(in.status) || in.status.waiting->cause.reason == Reason::kKueueAdmissionPending;
}

}  // namespace

StepResult SuspendedStep(const Snapshot& in) {
  const Entry& current = in.status.current();
  if (current.state != State::kSuspended) return Proceed{};
  if (!IsKnownToBeReleased(in)) {
    if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  }
  const bool was_evicted = current.cause.reason == Reason::kKueueEviction;
  StepResult quota = was_evicted ? AsStepResult(kueue::Requeue(in.kueue, in.now)) : ReleaseQuota(in);
  if (!std::holds_alternative<Proceed>(quota)) return quota;
  if (in.app.suspended) return Wait{.cause = Suspension()};
  if (in.now < in.kueue.pods_linger_until) return AsStepResult(kueue::AwaitPods(in.kueue.pods_linger_until));
  const char* message = was_evicted ? "The application runs again after its eviction." : "The application is resumed.";
  return Restart{*NextAttempt(in.app, in.status), {Reason::kResuming, message}, State::kSubmitted};
}

}  // namespace spark_operator::steps
