#include "observers/executor.h"

#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "observers/driver_start.h"

namespace spark_operator::observers {
namespace {

std::string ExitSummary(int code, const Reason& reason) { return absl::StrCat("exit code ", code, " (", reason, ")."); }

std::string PodSummary(const Pod& pod) {
  if (pod.spark() != nullptr && pod.spark()->exit && pod.spark()->exit->code != 0)
    return ExitSummary(pod.spark()->exit->code, pod.spark()->exit->cause.reason);
  return pod.cause.reason.empty() ? "its pod gives no reason." : absl::StrCat(pod.cause.reason, ".");
}

std::optional<ExecutorFailure> FailureOf(const Pod& pod) {
  const auto who = [&] { return "Executor " + pod.name; };
  const std::optional<absl::Time> at =
      pod.spark() != nullptr && pod.spark()->exit ? pod.spark()->exit->at : std::nullopt;
  const bool pod_failed = pod.phase == Pod::Phase::kFailed && !pod.deletion;
  if (pod_failed && pod.cause.reason == Reason::kEvicted)
    return ExecutorFailure{DisruptionCause(who(), pod, pod.cause), PodSummary(pod), at};
  for (const Container& container : pod.containers) {
    if (container.role == Container::Role::kSidecar || !container.exit) continue;
    // Under cgroup v1 an OOM kill may hit only a Python worker, and the JVM can then exit with any code.
    if (container.exit->cause.reason == Reason::kOOMKilled || (container.exit->code != 0 && !pod.deletion)) {
      const Cause cause = ExitCause(who(), pod, container);
      return ExecutorFailure{cause, ExitSummary(container.exit->code, cause.reason), at, container.name};
    }
    if (container.role == Container::Role::kSpark) return std::nullopt;
  }
  if (!pod_failed) return std::nullopt;
  return ExecutorFailure{PodFailure(who(), pod), PodSummary(pod), at};
}

ExecutorState StateWithoutFailure(const Pod& pod) {
  if (pod.spark() != nullptr && pod.spark()->exit && pod.spark()->exit->code == 0) return ExecutorState::kCompleted;
  switch (pod.phase) {
    case Pod::Phase::kPending:
      return ExecutorState::kPending;
    case Pod::Phase::kRunning:
      return ExecutorState::kRunning;
    case Pod::Phase::kSucceeded:
      return ExecutorState::kCompleted;
    case Pod::Phase::kFailed:
    case Pod::Phase::kUnknown:
      break;
  }
  return ExecutorState::kUnknown;
}

}  // namespace

ExecutorVerdict JudgeExecutor(const Pod& pod) {
  if (std::optional<ExecutorFailure> failure = FailureOf(pod))
    return {.state = ExecutorState::kFailed, .failure = std::move(failure)};
  ExecutorVerdict verdict = {.state = StateWithoutFailure(pod)};
  if (pod.deletion) return verdict;
  verdict.ready = verdict.state == ExecutorState::kRunning && pod.ready;
  if (verdict.state == ExecutorState::kPending) verdict.obstacle = Obstacle(pod, "An executor");
  return verdict;
}

}  // namespace spark_operator::observers
