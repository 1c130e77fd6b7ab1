#include "absl/strings/str_cat.h"
#include "steps/application/ending/release.h"
#include "steps/application/ending/restart.h"
#include "steps/application/ending/retries.h"
#include "steps/application/launch/workload.h"
#include "steps/application/live/limits.h"
#include "steps/application/sizing/shrunken.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// The creation of a driver can land after its attempt has ended. Only an attempt that was given up on has a live one
// of its own.
bool HasLateDriver(const Snapshot& in) {
  const Entry& ending = in.status.current();
  const bool timed_out = ending.state >= State::kDriverStartTimedOut && ending.state <= State::kDriverReadyTimedOut;
  return in.driver && !HasEnded(*in.driver) && !timed_out && !WasCutShort(ending);
}

bool Retains(const Snapshot& in) {
  using When = Retention::When;
  const When when = in.app.retention.when;
  if (HasLateDriver(in)) return false;
  // A limit or a cancellation must stop the driver. Only a running pod can be stopped without deleting it.
  const bool was_cut_short = WasCutShort(in.status.current());
  if (was_cut_short &&
      (!in.driver || in.driver->pod.deletion || in.driver->pod.phase == observers::Pod::Phase::kPending))
    return false;
  if (when == When::kIfEnded) return was_cut_short || (in.driver && HasEnded(*in.driver));
  return when == When::kAlways || (when == When::kOnFailure && IsFailure(in.status.current().state));
}

StepResult Retain(const Snapshot& in) {
  if (WasCutShort(in.status.current()) && !in.driver->pod.stopped()) {
    if (!in.driver->told_to_stop) return request::StopContainers{};
    return WaitForStop(in.driver->pod, absl::InfiniteFuture());
  }
  // A driver that the watch cannot see has our finalizer all the same.
  if (!in.driver && !in.driver_is_absent) return request::FindDriver{};
  if (in.app.has_pod_group && !in.pod_group_deleted) return request::DeletePodGroup{};
  if (in.driver && in.driver->has_finalizer) return request::ReleasePod{in.driver->pod.name};
  return MoveTo{State::kTerminatedWithoutReleaseResources, {.message = "The driver and its objects are kept."}};
}

// A driver that was given up on must not run while the interval passes.
StepResult AwaitRetryInterval(const Snapshot& in, absl::Time until) {
  if (in.driver && !HasEnded(*in.driver)) {
    if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  }
  if (in.driver && in.driver->has_finalizer) return request::ReleasePod{in.driver->pod.name};
  return Wait{until, Cause{Reason::kBackingOff, "Waiting for the retry interval to pass."}};
}

std::string DescribeRetry(const Application& app, const Status& status) {
  const Retries next = NextRetries(app, status);
  std::string text;
  if (UsesDisruptionRetry(app, status))
    absl::StrAppend(&text, " This is retry ", next.disruptions, " of ", *app.retry.disruptions, " for disruptions.");
  if (next.raises.driver > status.retries.raises.driver) text += " The driver gets more memory, up to the cap.";
  if (next.raises.executors > status.retries.raises.executors) text += " The executors get more memory, up to the cap.";
  return text;
}

Cause RestartCause(const Application& app, const Status& status) {
  const State ending = status.current().state;
  if (app.is_stopped_by_suspension()) return Suspension();
  if (ending == State::kSuspending) return {Reason::kResuming, "The application is resumed."};
  if (ending == State::kSuperseded) return {Reason::kSpecChanged, "Running the edited spec."};
  const std::string after = absl::StrCat("Restarting after ", NameOf(ending));
  if (UsesSizingRetry(status))
    return {Reason::kRestarting, after + ". Sizing left too little memory, so this attempt has what is written."};
  // Where there is no back-off, the retry interval has passed already.
  const std::optional<absl::Duration> backoff = Backoff(app.restart, ending);
  if (!backoff || NeedsNoPause(status.current()))
    return {Reason::kRestarting, after + "." + DescribeRetry(app, status)};
  return {Reason::kBackingOff,
          absl::StrCat(after, ", with a pause of ", absl::FormatDuration(*backoff), ".", DescribeRetry(app, status))};
}

}  // namespace

StepResult CleanupStep(const Snapshot& in) {
  const std::optional<Attempt> next = NextAttempt(in.app, in.status);
  if (!next && Retains(in)) return Retain(in);
  const absl::Time interval_end = std::min(RetryIntervalEnd(in.app.restart, in.status), DeadlineOf(in.app, in.status));
  if (next && in.now < interval_end && !in.app.suspended) return AwaitRetryInterval(in, interval_end);
  if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  if (StepResult pending = ReleaseQuota(in); !std::holds_alternative<Proceed>(pending)) return pending;
  if (!next) return MoveTo{State::kResourceReleased, {.message = "The driver and its objects were deleted."}};
  return Restart{*next, RestartCause(in.app, in.status)};
}

}  // namespace spark_operator::steps
