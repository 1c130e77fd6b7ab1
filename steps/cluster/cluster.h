// What a standalone cluster does next: create, update or delete one of its objects, or record how it is.
// Its status uses five of an application's states, and none of them is final.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "steps/kueue/kueue.h"
#include "steps/refusal.h"
#include "steps/status.h"

namespace spark_operator::steps {

// A Service, StatefulSet or other object that the cluster has or should have.
struct ClusterMember {
  enum class State {
    kMissing,   // The cluster owns none of that name.
    kOutdated,  // It differs from the spec, and no update to that spec has been sent.
    kDrifted,   // It differs although one has.
    kCurrent,
    kUnwanted,
  };
  enum class Tried { kNothing, kCreation, kChange };

  std::string id;  // Its kind and name.
  State state = State::kCurrent;
  Tried tried = Tried::kNothing;      // In this reconcile.
  std::optional<Refusal> refusal;     // Of the last request about it.
  std::vector<std::string> warnings;  // The API server's, at the last write.
  bool goes_at_suspension = false;    // It exists, and is a StatefulSet or serves one.
};

struct ClusterSnapshot {
  absl::Time now;
  Status status;
  bool deleting = false;
  bool has_finalizer = false;  // We add none, but the operator that had the cluster before may have.

  // From the spec.
  bool suspended = false;
  int64_t minimum_workers = 0;
  std::vector<std::string> warnings;
  std::optional<Refusal> blocker;  // The spec is invalid or the members cannot be watched, so none is touched.

  std::vector<ClusterMember> members;  // In the order of creation, and the unwanted ones last.
  bool may_repair = true;  // Repairs of drift are rate-limited, so that a fight with a controller stays slow.
  bool started = false;    // The StatefulSet of master or workers exists.
  bool launched = false;   // Both do.
  bool master_ready = false;
  int64_t ready_workers = 0;
  std::optional<Cause> pod_obstacle;
  bool has_pods = false;
  kueue::Snapshot kueue;
};

namespace cluster {

// Each names a member by its index in the snapshot.
struct CreateMember {
  size_t index;
};
struct UpdateMember {
  size_t index;
  bool is_repair = false;
};
struct DeleteMember {
  size_t index;
};
struct RemoveFinalizer {};
// These two end the reconcile.
struct RecordStatus {
  Status status;
  absl::Time wake_at = absl::InfiniteFuture();
};
struct LeaveToGarbageCollector {};

using Decision = std::variant<CreateMember, UpdateMember, DeleteMember, kueue::Request, RemoveFinalizer, RecordStatus,
                              LeaveToGarbageCollector>;

}  // namespace cluster

cluster::Decision DecideCluster(const ClusterSnapshot& in);

}  // namespace spark_operator::steps
