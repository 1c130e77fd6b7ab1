// A job's sizes, and what status says of their choice.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace spark_operator::steps {

// Of Spark's container, in MiB.
struct PodMemory {
  int64_t heap = 0;
  int64_t overhead = 0;
  int64_t other = 0;  // spark.executor.pyspark.memory and off-heap memory, which sizing leaves as they are.

  int64_t total() const { return heap + overhead + other; }
  bool IsBelow(const PodMemory& limit) const { return heap < limit.heap || overhead < limit.overhead; }
  bool operator==(const PodMemory&) const = default;
};

struct Sizes {
  PodMemory driver;
  PodMemory executor;          // All zero if the job has no executor pods.
  int64_t executors = 0;       // Zero with dynamic allocation.
  int64_t executor_cores = 0;  // How many tasks one runs at once.

  bool operator==(const Sizes&) const = default;
};

// What may be chosen for one role's PodMemory::total.
struct MemoryBounds {
  int64_t least = 0;
  int64_t most = 0;
  int64_t most_after_retry = 0;  // At least `most`. It is for a size that an out-of-memory retry found.
  bool is_enforced = false;      // By a policy or an option of the JVM, so it stays as written.

  bool operator==(const MemoryBounds&) const = default;
};

struct SizeBounds {
  MemoryBounds driver;
  MemoryBounds executor;

  bool operator==(const SizeBounds&) const = default;
};

struct Recommendation {
  Sizes sizes;
  std::string reason;  // One sentence.

  bool operator==(const Recommendation&) const = default;
};

enum class SizingMode { kOff, kRecommend, kAuto };

// What a spec asks of sizing.
struct SizingTerms {
  SizingMode mode = SizingMode::kOff;
  std::string key;
  Sizes written;
  SizeBounds bounds;

  bool operator==(const SizingTerms&) const = default;
};

// One attempt's sizing. It is stored before the launch, so that every process builds the same objects.
struct Sizing {
  SizingTerms terms;
  int64_t attempt = 0;
  Sizes applied;
  std::optional<Sizes> raised;                   // What the pods got, if retryPolicy.outOfMemory added to `applied`.
  std::optional<Recommendation> recommendation;  // From the history as it was last read.
  bool is_recorded = false;                      // In the history, unless there is a problem.
  std::string problem;                           // Why the history could not be read or written.

  const Sizes& launched() const { return raised ? *raised : applied; }
  bool operator==(const Sizing&) const = default;
};

}  // namespace spark_operator::steps
