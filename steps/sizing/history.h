// The last runs of one sizing key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "steps/sizing/sizing.h"
#include "steps/usage/usage.h"

namespace spark_operator::steps {

// One attempt that has ended.
struct PastRun {
  std::string application;
  std::string uid;  // The application's. With `attempt`, it tells one run from another.
  int64_t attempt = 0;
  absl::Time ended;
  bool succeeded = false;
  Sizes written;
  Sizes launched;
  bool was_raised = false;  // By retryPolicy.outOfMemory.
  // A pod was killed for want of memory or its heap was full. With executors, the run may have succeeded even so.
  bool driver_out_of_memory = false;
  bool executor_out_of_memory = false;
  Usage usage;  // The application's, up to the end of this attempt.

  bool operator==(const PastRun&) const = default;
};

inline constexpr size_t kMaxPastRuns = 20;

struct SizingHistory {
  std::vector<PastRun> runs;  // Oldest first.

  bool operator==(const SizingHistory&) const = default;
};

// Adds a run once, however often it is called, and drops the oldest beyond kMaxPastRuns.
SizingHistory WithRun(SizingHistory history, PastRun run);

}  // namespace spark_operator::steps
