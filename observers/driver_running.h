// Whether the driver's run is over, and how it went.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

// Whose JVM ran out of heap.
enum class FullHeap { kNone, kDriver, kExecutor };

struct Ending {
  enum class Kind { kSucceeded, kFailed, kDisrupted };
  Kind kind;
  Cause cause;
  std::optional<int> exit_code;  // If the exit of Spark's own container is the cause.
  FullHeap full_heap = FullHeap::kNone;
};

// SIGTERM is how a kubelet stops a container, and this is how a JVM then ends.
inline bool DiedOfSigterm(const Exit& exit) { return exit.code == 143; }

// Only Spark's container and the init containers decide; sidecars never do. A driver that was deleted
// or evicted before it finished is disrupted, whatever its exit code, as soon as its pod has stopped.
std::optional<Ending> DriverEnding(const Pod& pod);

}  // namespace spark_operator::observers
