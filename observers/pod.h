// What the observers need to know of a pod.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "observers/cause.h"
#include "observers/measurement.h"

namespace spark_operator::observers {

struct Exit {
  int code = 0;
  Cause cause;
  std::optional<absl::Time> at;
};

struct Container {
  // A sidecar is any other container that runs beside Spark's, native ones included.
  enum class Role { kSpark, kSidecar, kInit };

  std::string name;
  Role role = Role::kSpark;
  bool ready = false;
  int restarts = 0;
  std::optional<Cause> waiting;
  std::optional<Exit> exit;
  std::string memory_limit;
};

// The DisruptionTarget condition. It can be withdrawn, so it explains an ending but never declares one.
struct Disruption {
  Cause cause;
  std::optional<absl::Time> at;
};

struct Deletion {
  absl::Time began;
  bool without_grace = false;
  absl::Time due = absl::InfiniteFuture();  // When its grace ends.
};

struct Pod {
  enum class Phase { kPending, kRunning, kSucceeded, kFailed, kUnknown };

  std::string name;
  Phase phase = Phase::kPending;
  Cause cause;
  bool ready = false;
  std::vector<Container> containers;  // All that the spec lists.
  std::optional<Cause> unscheduled;
  std::optional<Disruption> disruption;
  std::optional<Deletion> deletion;
  absl::Duration termination_grace = absl::Seconds(30);
  std::string node;
  std::optional<absl::Time> scheduled_at;
  // Since when the pod is not ready although all its containers are. The node controller does that to a silent node's.
  std::optional<absl::Time> marked_not_ready;
  bool has_sandbox = false;  // Its volumes and its network are set up.
  std::string exception;     // From the annotation in which Spark leaves the driver's uncaught exception.
  std::shared_ptr<const Measurement> measurement;  // From the termination message of Spark's container, or null.

  const Container* spark() const {
    const auto found = std::ranges::find(containers, Container::Role::kSpark, &Container::role);
    return found == containers.end() ? nullptr : &*found;
  }
  bool terminal() const { return phase == Phase::kSucceeded || phase == Phase::kFailed; }

  // No container runs any more. A force-deleted pod counts as stopped, as it does for a StatefulSet.
  bool stopped() const {
    return terminal() || (deletion && deletion->without_grace) ||
           (spark() != nullptr &&
            std::ranges::all_of(containers, [](const Container& c) { return c.exit.has_value(); }));
  }
};

}  // namespace spark_operator::observers
