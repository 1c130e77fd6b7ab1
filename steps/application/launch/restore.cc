// A backup says nothing of what happened after it was taken. So a restored application follows a driver that came back
// with it, and otherwise waits for a person.

#include "absl/strings/str_cat.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// Velero sends an object's status in a second request, which a write of ours would make conflict.
constexpr absl::Duration kStatusFollowsWithin = absl::Seconds(3);
// No attempt has this number, so the pod is stopped as a stray.
constexpr int64_t kNoAttempt = -1;

Cause RestoredCause(const Application& app) {
  return {Reason::kRestored, absl::StrCat("The application was restored from a backup, and may have run already. "
                                          "To start it: ",
                                          app.restored_start_command)};
}

request::TakeBackPod TakeBack(const Snapshot& in) {
  const RestoredPod& pod = *in.restored_pod;
  const bool is_awaited = pod.attempt && in.app.is_held_by_restore() && !in.driver;
  return {pod.name, is_awaited ? std::max(*pod.attempt, in.status.attempt.id) : kNoAttempt};
}

}  // namespace

StepResult RestoreStep(const Snapshot& in) {
  const bool is_held = in.app.is_held_by_restore();
  const absl::Time settled = in.app.created + kStatusFollowsWithin;
  if (is_held && in.now < settled) return Postpone{settled};
  if (in.restored_pod) return TakeBack(in);
  if (!is_held) return Proceed{};

  const bool is_known_to_wait = in.status.waiting && in.status.waiting->cause.reason == Reason::kRestored;
  if (!in.companions_taken_back && (in.driver || !is_known_to_wait)) return request::TakeBackCompanions{};
  const Phase phase = in.status.phase();
  if (in.driver || phase == Phase::kTerminated) return request::ResumeRestored{};
  if (phase == Phase::kStopping || (phase == Phase::kInitializing && in.app.cancelled)) return Proceed{};
  if (phase == Phase::kInitializing) return Wait{.cause = RestoredCause(in.app)};
  // Status has a driver that did not come back. How that attempt ended is unknown, so it gets no outcome.
  Attempt next = in.status.attempt;
  ++next.id;
  return Restart{next, RestoredCause(in.app)};
}

}  // namespace spark_operator::steps
