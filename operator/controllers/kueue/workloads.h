// The Kueue Workloads of one kind of resource: their cache, and the requests of steps/kueue.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "operator/controllers/framework/options.h"
#include "operator/controllers/framework/refusal.h"
#include "operator/controllers/framework/resource_view.h"
#include "operator/controllers/kueue/pod_sets.h"
#include "operator/controllers/kueue/workload_view.h"
#include "operator/kube/watch_set.h"

namespace spark_operator::controllers {

// What this process has learnt about one resource's Workload. Losing it costs requests, never correctness.
struct WorkloadMemory {
  RefusalMemory refusal;
  bool was_marking_pods_ready = false;  // In the last request.
  std::string placement_uid;            // Of the Workload that `placement` is for.
  Json placement;
  // It outlasts its Workload, and holds for one generation and one queue.
  std::optional<steps::Cause> conflict;
  std::pair<int64_t, std::string> conflict_for;
};

class Workloads {
 public:
  // `wake` is given the key of a resource whose Workload has changed, or can now be seen.
  Workloads(const Executor& executor, kube::Client* client, const apis::ApiNames* names,
            const ControllerOptions& options, std::function<void(const std::string& key)> wake);

  // The watches are apart from the control loop's, so that a cluster without Kueue holds up only what asks for Kueue.
  void Watch(const kube::Namespaces& namespaces);
  void ListAgain() { watches_.ListAgain(); }
  absl::Status Liveness() const { return watches_.Liveness(); }

  // Whether the resource is to wait for Kueue's admission.
  bool Queues(const ResourceView& owner) const { return !WantedBy(owner).queue.empty(); }
  // Nothing should be decided about it until it is woken.
  bool AwaitsList(const ResourceView& owner);
  WorkloadPtr Of(const ResourceView& owner) const;

  // For a resource that asks for Kueue while that is turned off. Otherwise the first is empty, and the second idle.
  std::string WarningIfDisabled(const ResourceView& owner) const;
  void WarnIfDisabled(const ResourceView& owner) const;

  struct Subject {
    ResourcePtr owner;
    int64_t attempt = 0;
    std::optional<PodSets> pod_sets;  // Unset where the spec is invalid, or no pods are to be created.
    bool has_started = false;
    WorkloadMemory* memory = nullptr;
  };
  // All but `pods_linger_until`.
  steps::kueue::Snapshot Observe(const Subject& subject);
  // A failure goes into the memory.
  Task<void> Perform(steps::kueue::Request request, Subject subject);

 private:
  steps::kueue::Labels WantedBy(const ResourceView& owner) const;
  std::string NameFor(const ResourceView& owner) const;
  Task<absl::Status> Send(steps::kueue::Request request, const Subject* subject);
  Task<absl::Status> Create(const Subject* subject);
  Task<absl::Status> FollowLabels(const Subject* subject, WorkloadPtr workload);
  Task<absl::Status> ReadPlacement(const Subject* subject, WorkloadPtr workload);
  Task<absl::Status> Mark(WorkloadPtr workload, std::string_view type, std::string_view reason,
                          std::string_view message);

  const apis::ApiNames* const names_;
  const ControllerOptions options_;
  const bool is_enabled_;
  const std::function<void(const std::string& key)> wake_;
  kube::Store<WorkloadView> store_;
  kube::WatchSet watches_;
  std::set<std::string> awaiting_list_;
};

}  // namespace spark_operator::controllers
