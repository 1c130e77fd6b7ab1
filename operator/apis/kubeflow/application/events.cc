#include "operator/apis/kubeflow/application/events.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::apis::kubeflow {
namespace {

using steps::Event;
using steps::NormalEvent;
using steps::Reason;
using steps::State;
using steps::WarningEvent;

std::vector<Event> OfLaunch(const steps::Entry& entry) {
  std::vector<Event> events = {NormalEvent("SparkApplicationSubmitted", "The application was submitted."),
                               NormalEvent("SparkDriverPending", "The driver pod was created.")};
  if (!entry.warnings.empty()) events.push_back(WarningEvent("SpecWarning", entry.warnings));
  return events;
}

std::vector<Event> OfEnd(const steps::Status& before, const steps::Status& after) {
  const steps::Entry* ending = steps::CurrentEnding(after);
  const bool had_ended = before.phase() == steps::Phase::kTerminated;
  if (ending == nullptr || had_ended || steps::IsInterruption(ending->state)) return {};
  if (ending->state == State::kSucceeded)
    return {NormalEvent("SparkApplicationCompleted", "The application completed.")};
  return {WarningEvent("SparkApplicationFailed", "The application failed. " + ending->cause.message)};
}

std::vector<Event> OfEntry(const steps::Entry& entry, const steps::Status& before, const steps::Status& after) {
  const auto& [reason, message] = entry.cause;
  switch (entry.state) {
    case State::kSubmitted:
      return {NormalEvent("SparkApplicationAdded", "The application was accepted.")};
    case State::kScheduledToRestart:
      if (reason == Reason::kSuspended) return {};
      return {WarningEvent(reason == Reason::kResuming ? "SparkApplicationResuming" : "SparkApplicationPendingRerun",
                           message)};
    case State::kDriverRequested:
      return OfLaunch(entry);
    case State::kRunningHealthy:
      return {NormalEvent("SparkDriverRunning", message)};
    case State::kSucceeded:
      return {NormalEvent("SparkDriverCompleted", message)};
    case State::kSchedulingFailure:
      return {WarningEvent("SparkApplicationSubmissionFailed", message)};
    case State::kSuspending:
      return {WarningEvent("SparkApplicationSuspending", message)};
    case State::kTerminatedWithoutReleaseResources:
    case State::kResourceReleased:
      return OfEnd(before, after);
    default:
      if (!steps::IsFailure(entry.state)) return {};
      return {WarningEvent(reason == Reason::kDriverLost ? "SparkDriverNotFound" : "SparkDriverFailed", message)};
  }
}

// Any change of the message is news, since the upstream CRD keeps no reason.
void AddObstacle(const steps::Status& before, const steps::Status& after, std::vector<Event>& events) {
  if (!after.waiting || (before.waiting && before.waiting->cause.message == after.waiting->cause.message)) return;
  const steps::Cause& cause = after.waiting->cause;
  if (cause.reason == Reason::kSuspended)
    return events.push_back(WarningEvent("SparkApplicationSuspended", cause.message));
  if (cause.reason == Reason::kBackingOff || cause.reason == Reason::kDriverTerminating || steps::IsInLine(cause))
    return;
  events.push_back(steps::RateLimited(WarningEvent(cause.reason.name(), cause.message)));
}

}  // namespace

std::vector<Event> ApplicationEvents(const steps::Status& before, const steps::Status& after) {
  std::vector<Event> events;
  for (const steps::Entry& entry : steps::EntriesSince(before, after))
    events.append_range(OfEntry(entry, before, after));
  AddObstacle(before, after, events);
  for (const auto& [name, executor] : after.executors) {
    const auto earlier = before.executors.find(name);
    if (executor.failure.empty() || (earlier != before.executors.end() && earlier->second.ended())) continue;
    events.push_back(steps::RateLimited(
        WarningEvent("SparkExecutorFailed", absl::StrCat("Executor ", name, " failed: ", executor.failure))));
  }
  return events;
}

}  // namespace spark_operator::apis::kubeflow
