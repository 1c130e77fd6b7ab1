// The status of a standalone cluster. It uses four of an application's states, and none of them is final.
#pragma once

#include <optional>
#include <string>

#include "steps/status.h"

namespace spark_operator::steps {

struct ClusterSnapshot {
  absl::Time now;
  Status status;
  int64_t minimum_workers = 0;

  bool launched = false;  // The sets of both master and workers exist.
  bool master_ready = false;
  int64_t ready_workers = 0;
  std::optional<Cause> pod_obstacle;

  // Why the objects are not what the spec asks for.
  std::optional<Cause> refusal;
  bool refusal_is_permanent = false;
  std::string warnings;
};

Status DecideCluster(ClusterSnapshot in);

}  // namespace spark_operator::steps
