#include "observers/driver_running.h"

#include "observers/diagnosis.h"

namespace spark_operator::observers {
namespace {

using Kind = Ending::Kind;

bool KubeletTookIt(const Pod& pod) {
  return pod.phase == Pod::Phase::kFailed &&
         (pod.cause.reason == Reason::kEvicted ||
          (pod.disruption && pod.disruption->cause.reason == Reason::kTerminationByKubelet));
}

// The earliest moment at which something outside may have begun to stop the pod.
std::optional<absl::Time> InterruptedAt(const Pod& pod) {
  const std::optional<absl::Time> marked = pod.disruption ? pod.disruption->at : std::nullopt;
  // The kubelet marks a pod only after stopping it, which takes up to the grace period.
  if (KubeletTookIt(pod)) return marked ? *marked - pod.termination_grace - absl::Seconds(1) : absl::InfinitePast();
  if (pod.deletion) return std::min(pod.deletion->began, marked.value_or(absl::InfiniteFuture()));
  if (pod.disruption && pod.phase == Pod::Phase::kFailed && !(pod.spark() && pod.spark()->exit)) {
    return marked.value_or(absl::InfinitePast());
  }
  return std::nullopt;
}

// Times have whole seconds, and the kubelet's SIGTERM takes less than one. So the code settles a tie.
bool FinishedBy(const Exit& exit, absl::Time interrupted) {
  if (!exit.at) return false;
  return DiedOfSigterm(exit) ? *exit.at < interrupted : *exit.at <= interrupted;
}

// The container whose exit settles the run, if there is one yet.
const Container* Decider(const Pod& pod) {
  for (const Container& container : pod.containers) {
    if (!container.exit) continue;
    if (container.role == Container::Role::kSpark) return &container;
    if (container.role == Container::Role::kInit && container.exit->code != 0) return &container;
  }
  return nullptr;
}

Ending Disrupted(const Pod& pod) {
  const Cause cause = KubeletTookIt(pod) && !pod.cause.reason.empty() ? pod.cause
                      : pod.disruption                                ? pod.disruption->cause
                                                                      : Cause{};
  if (cause.reason.empty())
    return {Kind::kDisrupted, {Reason::kDriverDeleted, "The driver pod was deleted before it finished."}};
  return {Kind::kDisrupted, DisruptionCause("The driver", pod, cause)};
}

Ending Exited(const Pod& pod, const Container& container) {
  const Exit& exit = *container.exit;
  // A JVM that is stopped at its deadline may still exit with 0.
  const bool cut_short = pod.cause.reason == Reason::kDeadlineExceeded;
  if (exit.code == 0 && !cut_short)
    return {Kind::kSucceeded, {Reason::kCompleted, "The driver exited with code 0."}, 0};
  if (container.role != Container::Role::kSpark)
    return {Kind::kFailed, ExitCause("Init container " + container.name, pod, container)};
  const Cause cause = ExitCause("The driver", pod, container);
  return {Kind::kFailed, cause, exit.code, cause.reason == Reason::kOutOfMemory ? FullHeap::kDriver : FullHeap::kNone};
}

}  // namespace

std::optional<Ending> DriverEnding(const Pod& pod) {
  const Container* decider = Decider(pod);
  if (const std::optional<absl::Time> interrupted = InterruptedAt(pod)) {
    const bool finished_first = decider != nullptr && FinishedBy(*decider->exit, *interrupted);
    if (!finished_first) return pod.stopped() ? std::optional(Disrupted(pod)) : std::nullopt;
  }
  if (decider != nullptr) return Exited(pod, *decider);
  if (pod.phase == Pod::Phase::kSucceeded)
    return Ending{Kind::kSucceeded, {Reason::kCompleted, "The driver pod succeeded."}};
  if (pod.phase == Pod::Phase::kFailed) return Ending{Kind::kFailed, PodFailure("The driver pod", pod)};
  if (pod.spark() != nullptr && pod.spark()->restarts > 0) {
    return Ending{Kind::kFailed,
                  {Reason::kDriverRestarted, "The driver's container was restarted, which Spark cannot survive."}};
  }
  return std::nullopt;
}

}  // namespace spark_operator::observers
