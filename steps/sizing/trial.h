// A history as one role saw it, with every figure in a range that is safe to compute with.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/sizing/history.h"

namespace spark_operator::steps::sizing {

// No figure is taken as larger, so that sums and small multiples cannot overflow.
inline constexpr int64_t kLargestFigure = int64_t{1} << 40;

// So many runs are recent: two weeks of a daily job, so its weekly peak is always among them. The older ones show
// whether the job has since become smaller.
inline constexpr int64_t kRecentRuns = 14;
static_assert(kRecentRuns + 4 <= kMaxPastRuns);

enum class Role { kDriver, kExecutor };

// One attempt, for one role. Figures of memory are in MiB, and zero where they are not known.
struct Trial {
  int64_t age = 0;  // How many runs the history has after it.
  PodMemory launched;
  PodMemory chosen;  // As launched, except in a retry that only the other role needed.
  bool succeeded = false;
  bool was_raised = false;  // This role was, by retryPolicy.outOfMemory.
  bool ran_out_of_memory = false;
  bool runs_tasks = false;  // Executors do, and the driver in local mode.

  observers::MemoryPeaks peaks;
  int64_t input = 0;
  int64_t overflow = 0;    // Spilled or evicted, if that was enough to matter.
  int64_t gc_percent = 0;  // Of its time, if that was enough to matter.

  int64_t task_millis = 0;
  int64_t slot_millis = 0;
  int64_t peak_tasks = 0;

  int64_t working_set() const { return peaks.execution + peaks.storage; }
  bool is_recent() const { return age < kRecentRuns; }
  bool is_measured() const { return peaks.heap > 0 || peaks.live_heap > 0 || working_set() > 0; }
  bool was_pressed() const { return overflow > 0 || gc_percent > 0; }
  // Only such a run can justify a smaller size.
  bool is_evidence() const { return succeeded && is_measured(); }
};

using Trials = std::span<const Trial>;

// The runs that had these written sizes, oldest first.
std::vector<Trial> TrialsOf(const SizingHistory& history, const Sizes& written, Role role);

// False also for the executors of a job that has none.
bool IsPlausible(const PodMemory& pod);

inline double Ratio(int64_t a, int64_t b) { return static_cast<double>(a) / static_cast<double>(b); }

// Rounds up. The result is at most kLargestFigure.
int64_t Scaled(int64_t figure, double factor);

}  // namespace spark_operator::steps::sizing
