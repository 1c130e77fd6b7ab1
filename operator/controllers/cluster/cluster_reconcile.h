// One reconcile of one SparkCluster: build a snapshot, decide and perform, until the steps record its status.
#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>

#include "absl/container/node_hash_map.h"
#include "operator/controllers/framework/options.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/controllers/framework/refusal.h"
#include "operator/controllers/framework/status_recorder.h"
#include "operator/controllers/kueue/workloads.h"

namespace spark_operator::controllers {

// What this process has learnt about one cluster. Losing it costs requests, never correctness.
struct ClusterMemory {
  struct Member {
    std::string digest;                 // Of the last update that was sent.
    std::string fingerprint;            // When it last matched the spec.
    std::vector<std::string> warnings;  // The API server's, at the last write.
    RefusalMemory refusal;
  };
  std::string uid;
  std::map<std::string, Member> members;  // By kind and name.
  kube::TokenBucket repairs{0.5, 30};
  WorkloadMemory workload;
};

// Only a master or a worker has an index key, which is that of its cluster's members.
struct ClusterPodView : kube::Object {
  std::optional<observers::Cause> obstacle;  // Why it cannot start.
};

// What all reconciles of clusters share.
struct ClusterContext {
  ClusterContext(const Executor& executor, kube::Client* client, const ControllerOptions& options,
                 std::function<void(const std::string& key)> wake);

  kube::Store<OwnedView>& MembersOfKind(std::string_view kind);

  const ControllerOptions options;
  ResourceStore clusters;
  std::list<kube::Store<OwnedView>> members;
  kube::Store<ClusterPodView> pods;
  HistoryRecorder recorder;
  Workloads workloads;
  absl::node_hash_map<std::string, ClusterMemory> memories;  // By key.
};

// Returns when to run again. `unwatched` is why the members' caches cannot be filled, or OK once they are.
Task<absl::StatusOr<absl::Time>> ReconcileCluster(ClusterContext* context, ResourcePtr cluster, absl::Status unwatched);

}  // namespace spark_operator::controllers
