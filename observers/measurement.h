// What one attempt used, as the listener in its driver saw it. The job can forge it, so every figure is only a hint.
#pragma once

#include <cstdint>

namespace spark_operator::observers {

// The most that any one pod of a role had at a time, in MiB. Zero where it is not known.
struct MemoryPeaks {
  int64_t heap = 0;       // With its garbage, so it overstates the need.
  int64_t live_heap = 0;  // What was left after a collection.
  int64_t execution = 0;  // Spark's own, on the heap: for sorts, joins and aggregations.
  int64_t storage = 0;    // For caches and broadcasts.
  int64_t pool = 0;       // How much Spark had for those two together.
  int64_t jvm_resident = 0;
  int64_t python_resident = 0;  // Also that of R and other child processes.

  bool operator==(const MemoryPeaks&) const = default;
};

struct Measurement {
  MemoryPeaks driver;
  MemoryPeaks executor;

  // In MiB, summed over all tasks.
  int64_t spilled = 0;  // As large as it was in memory.
  int64_t evicted = 0;  // Cached blocks that were pushed out of memory, or did not fit into it.
  int64_t input = 0;    // Read from files and from shuffles.

  int64_t run_millis = 0;  // For which the SparkContext lived.
  int64_t driver_gc_millis = 0;
  int64_t task_millis = 0;     // Summed over all tasks.
  int64_t task_gc_millis = 0;  // The part of that in which their JVM collected garbage.
  int64_t slot_millis = 0;     // What task_millis would be if no executor's core had ever been idle.
  int64_t peak_tasks = 0;      // The most that ran at once.
  int64_t out_of_memory_tasks = 0;

  bool operator==(const Measurement&) const = default;
};

}  // namespace spark_operator::observers
