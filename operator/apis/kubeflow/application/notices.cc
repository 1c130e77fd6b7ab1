#include "operator/apis/kubeflow/application/notices.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::apis::kubeflow {
namespace {

using steps::Notice;
using steps::State;

Notice Normal(const char* reason, std::string message) { return {.cause = {reason, std::move(message)}}; }

Notice Warning(std::string reason, std::string message) {
  return {.is_warning = true, .cause = {std::move(reason), std::move(message)}};
}

std::vector<Notice> OfLaunch(const steps::Entry& entry) {
  std::vector<Notice> notices = {Normal("SparkApplicationSubmitted", "The application was submitted."),
                                 Normal("SparkDriverPending", "The driver pod was created.")};
  if (!steps::WarningsOf(entry).empty())
    notices.push_back(Warning("SpecWarning", std::string(steps::WarningsOf(entry))));
  return notices;
}

std::vector<Notice> OfEnd(const steps::Status& before, const steps::Status& after) {
  const steps::Entry* ending = steps::CurrentEnding(after);
  const bool had_ended = before.phase() == steps::Phase::kTerminated;
  if (ending == nullptr || had_ended || steps::IsInterruption(ending->state)) return {};
  if (ending->state == State::kSucceeded) return {Normal("SparkApplicationCompleted", "The application completed.")};
  return {Warning("SparkApplicationFailed", "The application failed. " + ending->cause.message)};
}

std::vector<Notice> OfEntry(const steps::Entry& entry, const steps::Status& before, const steps::Status& after) {
  const auto& [reason, message] = entry.cause;
  switch (entry.state) {
    case State::kSubmitted:
      return {Normal("SparkApplicationAdded", "The application was accepted.")};
    case State::kScheduledToRestart:
      if (reason == steps::kSuspended) return {};
      return {
          Warning(reason == steps::kResuming ? "SparkApplicationResuming" : "SparkApplicationPendingRerun", message)};
    case State::kDriverRequested:
      return OfLaunch(entry);
    case State::kRunningHealthy:
      return {Normal("SparkDriverRunning", message)};
    case State::kSucceeded:
      return {Normal("SparkDriverCompleted", message)};
    case State::kSchedulingFailure:
      return {Warning("SparkApplicationSubmissionFailed", message)};
    case State::kSuspending:
      return {Warning("SparkApplicationSuspending", message)};
    case State::kTerminatedWithoutReleaseResources:
    case State::kResourceReleased:
      return OfEnd(before, after);
    default:
      if (!steps::IsFailure(entry.state)) return {};
      return {Warning(reason == "DriverLost" ? "SparkDriverNotFound" : "SparkDriverFailed", message)};
  }
}

// By its message, since the upstream CRD keeps no reason.
void AddObstacle(const steps::Status& before, const steps::Status& after, std::vector<Notice>& notices) {
  if (!after.waiting || (before.waiting && before.waiting->cause.message == after.waiting->cause.message)) return;
  const steps::Cause& cause = after.waiting->cause;
  if (cause.reason == steps::kSuspended) return notices.push_back(Warning("SparkApplicationSuspended", cause.message));
  if (cause.reason == steps::kBackingOff || cause.reason == steps::kDriverTerminating || steps::IsInLine(cause)) return;
  notices.push_back({.is_warning = true, .cause = cause, .may_flap = true});
}

}  // namespace

std::vector<Notice> ApplicationNotices(const steps::Status& before, const steps::Status& after) {
  std::vector<Notice> notices;
  for (const steps::Entry& entry : steps::EntriesSince(before, after))
    notices.append_range(OfEntry(entry, before, after));
  AddObstacle(before, after, notices);
  for (const auto& [name, executor] : after.executors) {
    const auto earlier = before.executors.find(name);
    if (executor.failure.empty() || (earlier != before.executors.end() && earlier->second.ended())) continue;
    notices.push_back(Warning("SparkExecutorFailed", absl::StrCat("Executor ", name, " failed: ", executor.failure)));
    notices.back().may_flap = true;
  }
  return notices;
}

}  // namespace spark_operator::apis::kubeflow
