#include "operator/controllers/application/kubeflow_metrics.h"

#include "operator/telemetry/kubeflow_metrics.h"

namespace spark_operator::controllers {
namespace {

using metrics::kubeflow::Add;
using metrics::kubeflow::Count;
using metrics::kubeflow::Labels;
using metrics::kubeflow::Observe;
using metrics::kubeflow::Timing;
using steps::State;

Labels LabelsOf(const ResourceView& application) {
  return metrics::kubeflow::LabelsFor(application.meta.ns, application.Identity().labels);
}

void CountEnd(const steps::Status& status, const Labels& labels) {
  const steps::Entry* ending = steps::CurrentEnding(status);
  if (ending == nullptr || steps::IsInterruption(ending->state)) return;
  const bool succeeded = ending->state == State::kSucceeded;
  Add(succeeded ? Count::kSuccess : Count::kFailure, labels);
  if (status.totals.last_submission && ending->state != State::kSchedulingFailure)
    Observe(succeeded ? Timing::kSuccess : Timing::kFailure, labels, ending->at - *status.totals.last_submission);
}

void CountExecutors(const steps::Status& before, const steps::Status& after, const Labels& labels) {
  for (const auto& [name, executor] : after.executors) {
    const auto earlier = before.executors.find(name);
    if (!executor.ended() || (earlier != before.executors.end() && earlier->second.ended())) continue;
    Add(executor.state == steps::Executor::State::kCompleted ? Count::kExecutorSuccess : Count::kExecutorFailure,
        labels);
  }
}

}  // namespace

HistoryRecorder::Listener CountKubeflowChanges() {
  return [](const ResourceView& application, const steps::Status& before, const steps::Status& after) {
    const Labels labels = LabelsOf(application);
    for (const steps::Entry& entry : steps::EntriesSince(before, after)) {
      if (entry.state == State::kSubmitted) Add(Count::kAdded, labels);
      if (entry.state == State::kDriverRequested) Add(Count::kSubmitted, labels);
      if (entry.state == State::kSchedulingFailure) Add(Count::kFailedSubmission, labels);
      if (after.attempt.id > 0) continue;
      if (entry.state == State::kDriverRequested) Observe(Timing::kSubmit, labels, entry.at - application.created);
      if (entry.state == State::kRunningHealthy) Observe(Timing::kStart, labels, entry.at - application.created);
    }
    if (after.phase() == steps::Phase::kTerminated && before.phase() != steps::Phase::kTerminated)
      CountEnd(after, labels);
    CountExecutors(before, after, labels);
  };
}

void MeasureKubeflowRunning(const ResourceStore& applications, const PodStore& pods) {
  std::map<Labels, metrics::kubeflow::Running> running;
  for (const ResourcePtr& application : applications.List("")) {
    if (application->summary.phase != steps::Phase::kRunning) continue;
    metrics::kubeflow::Running& counts = running[LabelsOf(*application)];
    ++counts.applications;
    for (const PodPtr& pod : ExecutorsOf(pods, application->meta.key())) {
      if (pod->executor->state == observers::ExecutorState::kRunning) ++counts.executors;
    }
  }
  metrics::kubeflow::SetRunning(running);
}

}  // namespace spark_operator::controllers
