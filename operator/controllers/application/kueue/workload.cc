// An application's side of its Kueue Workload: the pods that it describes, and the executors that still use its quota.

#include "operator/apis/kueue.h"
#include "operator/base/names.h"
#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {
namespace {

PodSets PodSetsOf(const spark::DriverObjects& objects) {
  PodSets sets;
  sets.Add("driver", 1, objects.pod);
  if (objects.least_executors > 0) sets.Add("executor", objects.least_executors, objects.executor_pod);
  if (objects.allocates_dynamically) sets.unsupported = apis::kVaryingExecutors;
  return sets;
}

// An executor that outstays the forced deletion's grace, as on a lost node, is no longer waited for.
absl::Time ExecutorsLingerUntil(const std::vector<PodPtr>& executors, const steps::Snapshot& snapshot) {
  absl::Time until = absl::InfinitePast();
  for (const PodPtr& pod : executors) {
    if (!pod->executor->takes_up_room) continue;
    const absl::Time since = pod->meta.deletion_time.value_or(snapshot.status.current().at);
    until = std::max(until, since + snapshot.app.timeouts.force_deletion);
  }
  return until;
}

}  // namespace

Workloads::Subject ApplicationReconcile::WorkloadSubject() {
  std::unique_ptr<WorkloadMemory>& memory = Memory().workload;
  if (!memory) memory = std::make_unique<WorkloadMemory>();
  Workloads::Subject subject = {.owner = application_,
                                .attempt = snapshot_.status.attempt.id,
                                .has_started = driver_ || snapshot_.status.phase() != steps::Phase::kInitializing,
                                .memory = memory.get()};
  if (!subject.has_started && Objects().ok()) subject.pod_sets = PodSetsOf(*Objects());
  return subject;
}

void ApplicationReconcile::ObserveKueue() {
  const bool is_queued = context_.workloads.Queues(*application_) || context_.workloads.Of(*application_);
  snapshot_.kueue = is_queued ? context_.workloads.Observe(WorkloadSubject()) : steps::kueue::Snapshot();
  if (is_queued) snapshot_.was_queued = Memory().was_queued = true;
  if (snapshot_.status.history.empty() || (!is_queued && !steps::IsInSuspended(snapshot_.status))) return;
  const std::string label_key = kube::Key(ns_, AsLabelValue(application_->meta.name));
  snapshot_.kueue.pods_linger_until = ExecutorsLingerUntil(AllExecutorsOf(context_.pods, label_key), snapshot_);
}

absl::StatusOr<spark::DriverObjects> ApplicationReconcile::AdmittedObjects() {
  return context_.BuildAttempt(*application_, *spec_, snapshot_.status, &Memory(), Memory().workload->placement);
}

Task<absl::Status> ApplicationReconcile::Perform(steps::kueue::Request request) {
  co_await context_.workloads.Perform(request, WorkloadSubject());
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
