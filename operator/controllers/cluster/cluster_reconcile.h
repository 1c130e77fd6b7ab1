// One pass over one SparkCluster: make its objects match the spec, then record how it is.
#pragma once

#include <list>
#include <map>
#include <string>

#include "absl/container/node_hash_map.h"
#include "operator/controllers/framework/options.h"
#include "operator/controllers/framework/status_recorder.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

// What this process has learnt about one cluster. Losing it costs requests, never correctness.
struct ClusterMemory {
  struct Member {
    std::string digest;                 // Of what was last asked for.
    std::string fingerprint;            // When it last matched the spec.
    std::vector<std::string> warnings;  // The API server's, at the last write.
    absl::Status refusal;               // Of the last update.
  };
  std::string uid;
  std::map<std::string, Member> members;  // By kind and name.
  // So that a fight with another controller stays slow.
  kube::TokenBucket repairs{0.5, 30};
};

// What all passes share.
struct ClusterContext {
  ClusterContext(kube::Client* client, const ControllerOptions& options);

  kube::Store& MembersOfKind(std::string_view kind);

  const std::string operator_name;
  kube::Store clusters;
  std::list<kube::Store> members;
  kube::Store pods;
  StatusRecorder recorder;
  absl::node_hash_map<std::string, ClusterMemory> memories;  // By key.
};

// Returns when to run again. `unwatched` is why the members' caches cannot be filled, or OK once they are.
Task<absl::StatusOr<absl::Time>> ReconcileCluster(ClusterContext* context, ResourcePtr cluster, absl::Status unwatched);

}  // namespace spark_operator::controllers
