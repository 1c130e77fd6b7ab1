#include "steps/sizing/idle.h"

#include <algorithm>

#include "steps/sizing/floor.h"
#include "steps/sizing/need.h"

namespace spark_operator::steps::sizing {
namespace {

// Every core idles about this long while the driver plans its first query. A run must last twice that to be judged.
constexpr double kStartUpMillis = 10'000;
// Gaps between stages and their last tasks idle some cores in any job.
constexpr double kIdleBelow = 0.5;
constexpr double kBusyGoal = 0.75;
// Fewer cores slow the stages that did use all of them, so no more than half of those go.
constexpr double kLeastShareKept = 0.5;

}  // namespace

std::optional<FewerExecutors> ChooseExecutors(Trials trials, const Sizes& written, int64_t heap) {
  const int64_t executors = written.executors;
  if (executors <= 1 || written.executor_cores <= 0) return std::nullopt;
  const double start_up = kStartUpMillis * static_cast<double>(executors) * static_cast<double>(written.executor_cores);
  std::optional<FewerExecutors> fewer;
  for (const Trial& trial : RecentOf(trials)) {
    if (trial.was_pressed() || trial.ran_out_of_memory) return std::nullopt;
    if (!trial.succeeded || trial.slot_millis == 0) continue;
    const double slot_millis = static_cast<double>(trial.slot_millis) - start_up;
    if (slot_millis < start_up) return std::nullopt;
    const double busy = static_cast<double>(trial.task_millis) / slot_millis;
    if (busy >= kIdleBelow) return std::nullopt;

    int64_t count = Scaled(executors, std::max(busy / kBusyGoal, kLeastShareKept));
    if (trial.peak_tasks > 0) count = std::min(count, (trial.peak_tasks - 1) / written.executor_cores + 1);
    // Those that remain must hold the whole cache.
    const int64_t pool = std::max<int64_t>(1, Scaled(PoolAt(trial, heap), 1 / kHeadroom) - trial.peaks.execution);
    count = std::max(count, Scaled(executors, Ratio(trial.peaks.storage, pool)));

    if (!fewer) fewer.emplace();
    fewer->count = std::max(fewer->count, count);
    fewer->busy_percent = std::max(fewer->busy_percent, Scaled(100, Ratio(trial.task_millis, trial.slot_millis)));
  }
  return fewer && fewer->count < executors ? fewer : std::nullopt;
}

}  // namespace spark_operator::steps::sizing
