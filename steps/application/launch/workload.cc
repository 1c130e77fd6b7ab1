#include "steps/application/launch/workload.h"

#include "steps/application/steps.h"
#include "steps/visit.h"

namespace spark_operator::steps {

StepResult AsStepResult(const kueue::Verdict& verdict) {
  return Visit(
      verdict, [](kueue::Pass) -> StepResult { return Proceed{}; },
      [](const kueue::Hold& hold) -> StepResult { return Wait{hold.until, hold.cause}; },
      [](const kueue::Reject& reject) -> StepResult { return MoveTo{State::kSchedulingFailure, reject.cause}; },
      [](kueue::Request request) -> StepResult { return request; });
}

StepResult DropWorkloadStep(const Snapshot& in) {
  if (!in.kueue.workload || in.driver || in.driver_may_exist) return Proceed{};
  const kueue::Verdict verdict = in.app.suspended ? kueue::Release(in.kueue, in.now) : kueue::Admit(in.kueue, in.now);
  const auto* request = std::get_if<kueue::Request>(&verdict);
  if (request == nullptr || *request != kueue::Request::kDelete)
    return in.app.suspended ? AsStepResult(verdict) : Proceed{};
  // An earlier process may have launched a driver on this quota that the watch has yet to show.
  if (in.kueue.workload->admitted && !in.driver_is_absent) return request::FindDriver{};
  return *request;
}

StepResult KueueStep(const Snapshot& in) {
  StepResult result = AsStepResult(kueue::Admit(in.kueue, in.now));
  // The application keeps its room in our own queue, which comes first.
  if (auto* wait = std::get_if<Wait>(&result)) wait->admission = Admission::kLaunchRefused;
  return result;
}

StepResult ReleaseQuota(const Snapshot& in) { return AsStepResult(kueue::Release(in.kueue, in.now)); }

StepResult FinishWorkload(const Snapshot& in) {
  if (!in.kueue.workload) return Proceed{};
  if (!in.driver || in.kueue.wanted.queue.empty()) return ReleaseQuota(in);
  const Entry* ending = CurrentEnding(in.status);
  const bool succeeded = ending != nullptr && ending->state == State::kSucceeded;
  const kueue::Request mark = succeeded ? kueue::Request::kMarkSucceeded : kueue::Request::kMarkFailed;
  return AsStepResult(kueue::Release(in.kueue, in.now, mark));
}

std::optional<Request> WorkloadUpkeep(const Snapshot& in) {
  const Phase phase = in.status.phase();
  if (in.app.deleting || !in.driver || (phase != Phase::kStarting && phase != Phase::kRunning)) return std::nullopt;
  const bool driver_is_ready = in.status.current().state >= State::kDriverReady;
  return kueue::Upkeep(in.kueue, driver_is_ready ? 1 + in.ready_executors : 0);
}

Wait WithWorkloadRetry(const Snapshot& in, Wait wait) {
  if (!in.kueue.workload || !in.kueue.refusal) return wait;
  wait.until = std::min(wait.until, in.kueue.refusal->retry_at);
  if (!wait.cause) wait.cause = in.kueue.refusal->cause;
  return wait;
}

}  // namespace spark_operator::steps
