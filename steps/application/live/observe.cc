#include "steps/application/live/observe.h"

#include "observers/diagnosis.h"
#include "observers/driver_ready.h"
#include "observers/driver_start.h"
#include "observers/log/explain.h"
#include "steps/application/live/executors.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// A kubelet that stops a pod also reports that.
bool WasGivenUpWithItsNode(const Snapshot& in) {
  const bool was_lost = (in.status.waiting && in.status.waiting->cause.reason == Reason::kNodeLost) ||
                        (in.node && in.node->node.state == observers::Node::State::kNotReady);
  return in.app.retry.lost_node && was_lost && !in.driver->pod.terminal();
}

}  // namespace

StepResult RecordEnding(const Snapshot& in, observers::Ending ending) {
  using Kind = observers::Ending::Kind;
  if (ending.kind == Kind::kSucceeded) return MoveTo{State::kSucceeded, ending.cause, false, ending.exit_code};
  const bool wants_log = in.settings.reads_causes && !in.app.deleting && observers::IsExplainedByLog(ending);
  if (wants_log && !in.driver_log) return request::ReadDriverLog{};
  observers::FailureEvidence evidence;
  if (wants_log) evidence.log = in.driver_log->plain;
  if (const ExecutorFailures failures = WithFailures(in.status.executor_failures, in.failed_executors);
      failures.count > 0)
    evidence.executor_failure = failures.last;
  ending = observers::WithRootCause(std::move(ending), in.driver->pod, evidence);
  return MoveTo{.state = ending.kind == Kind::kFailed ? State::kFailed : State::kDriverEvicted,
                .cause = ending.cause,
                .attach_driver_status = true,
                .exit_code = ending.exit_code,
                .full_heap = ending.full_heap};
}

StepResult ObserveStep(const Snapshot& in) {
  if (!in.driver) {
    if (!in.driver_is_absent) return request::FindDriver{};
    return MoveTo{State::kFailed,
                  {Reason::kDriverLost, "The driver pod was removed before its outcome could be read."}};
  }
  const observers::Pod& pod = in.driver->pod;
  if (auto ending = observers::DriverEnding(pod)) {
    if (ending->kind == observers::Ending::Kind::kDisrupted && WasGivenUpWithItsNode(in))
      ending->cause = {Reason::kNodeLost, "The driver was given up on, since its node " + pod.node + " is lost."};
    return RecordEnding(in, *ending);
  }
  if (pod.deletion) {
    std::string message = "The driver pod was deleted, and its node has yet to stop it.";
    if (pod.disruption) message += " " + observers::DisruptionCause("It", pod, pod.disruption->cause).message;
    return Wait{.cause = Cause{Reason::kDriverTerminating, message}};
  }
  const State state = in.status.current().state;
  if (std::holds_alternative<DriverPodRuns>(in.app.running_when)) {
    if (PhaseOf(state) == Phase::kRunning || pod.phase != observers::Pod::Phase::kRunning) return Proceed{};
    return MoveTo{State::kRunningHealthy, {.message = "The driver is running."}};
  }
  if (state == State::kDriverRequested && observers::DriverHasStarted(pod)) {
    return MoveTo{State::kDriverStarted, {.message = "The driver has started."}};
  }
  if (state == State::kDriverStarted && observers::DriverIsReady(pod)) {
    return MoveTo{State::kDriverReady, {.message = "The driver is ready."}};
  }
  return Proceed{};
}

}  // namespace spark_operator::steps
