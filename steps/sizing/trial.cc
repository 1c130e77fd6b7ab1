#include "steps/sizing/trial.h"

#include <algorithm>
#include <cmath>

namespace spark_operator::steps::sizing {
namespace {

// Spill and eviction below this share of the heap cost next to nothing.
constexpr double kHarmlessOverflow = 0.02;
// Spark's UI marks an executor from the same share of GC time.
constexpr int64_t kHighGcPercent = 10;
// A JVM also collects in order to grow its heap, which more memory would not spare it. So while the heap was never this
// full, only a far higher share counts.
constexpr double kFullHeapShare = 0.7;
constexpr int64_t kHighGcPercentWithRoom = 25;
// A JVM spends up to about this long on collections while it loads classes and first grows its heap.
constexpr int64_t kWarmUpGcMillis = 1500;

int64_t InRange(int64_t figure) { return std::clamp<int64_t>(figure, 0, kLargestFigure); }

// In local mode, one JVM has both roles' peaks.
observers::MemoryPeaks HigherOf(const observers::MemoryPeaks& a, const observers::MemoryPeaks& b) {
  using Peaks = observers::MemoryPeaks;
  Peaks higher;
  for (const auto field : {&Peaks::heap, &Peaks::live_heap, &Peaks::execution, &Peaks::storage, &Peaks::pool,
                           &Peaks::jvm_resident, &Peaks::python_resident})
    higher.*field = InRange(std::max(a.*field, b.*field));
  return higher;
}

int64_t HighGcPercent(int64_t gc_millis, int64_t millis, const Trial& trial) {
  if (gc_millis <= kWarmUpGcMillis || millis <= 0) return 0;
  const int64_t percent = std::min<int64_t>(100, InRange(gc_millis) * 100 / InRange(millis));
  const bool had_room = trial.peaks.heap > 0 && trial.peaks.heap < Scaled(trial.launched.heap, kFullHeapShare);
  return percent >= (had_room ? kHighGcPercentWithRoom : kHighGcPercent) ? percent : 0;
}

void AddMeasurement(const observers::Measurement& measured, Role role, Trial& trial) {
  const observers::MemoryPeaks none;
  trial.peaks = HigherOf(role == Role::kDriver ? measured.driver : none, trial.runs_tasks ? measured.executor : none);
  trial.input = InRange(measured.input);
  if (role == Role::kDriver) trial.gc_percent = HighGcPercent(measured.driver_gc_millis, measured.run_millis, trial);
  if (!trial.runs_tasks) return;
  trial.gc_percent = std::max(trial.gc_percent, HighGcPercent(measured.task_gc_millis, measured.task_millis, trial));
  const int64_t overflow = InRange(measured.spilled) + InRange(measured.evicted);
  if (overflow > Scaled(trial.launched.heap, kHarmlessOverflow)) trial.overflow = overflow;
  trial.ran_out_of_memory |= measured.out_of_memory_tasks > 0;
  trial.task_millis = InRange(measured.task_millis);
  trial.slot_millis = InRange(measured.slot_millis);
  trial.peak_tasks = InRange(measured.peak_tasks);
}

}  // namespace

std::vector<Trial> TrialsOf(const SizingHistory& history, const Sizes& written, Role role) {
  const bool is_driver = role == Role::kDriver;
  const PodMemory Sizes::* const pod = is_driver ? &Sizes::driver : &Sizes::executor;
  const std::span<const PastRun> runs = std::span(history.runs).last(std::min(history.runs.size(), kMaxPastRuns));
  std::vector<Trial> trials;
  if (!IsPlausible(written.*pod)) return trials;
  const PastRun* previous = nullptr;
  auto age = static_cast<int64_t>(runs.size());
  for (const PastRun& run : runs) {
    --age;
    if (run.written != written || !IsPlausible(run.launched.*pod)) continue;
    const PodMemory launched = {(run.launched.*pod).heap, (run.launched.*pod).overhead, (written.*pod).other};
    Trial trial = {.age = age,
                   .launched = launched,
                   .chosen = launched,
                   .succeeded = run.succeeded,
                   .ran_out_of_memory = is_driver ? run.driver_out_of_memory : run.executor_out_of_memory,
                   .runs_tasks = !is_driver || written.executor == PodMemory{}};
    if (run.usage.measured) AddMeasurement(*run.usage.measured, role, trial);

    const bool is_retry = previous != nullptr && previous->uid == run.uid && previous->attempt < run.attempt &&
                          (previous->driver_out_of_memory || previous->executor_out_of_memory);
    const bool needed_retry = is_retry && trials.back().ran_out_of_memory;
    if (is_retry && !needed_retry && launched == written.*pod) trial.chosen = trials.back().chosen;
    trial.was_raised = run.was_raised && (launched.total() > (written.*pod).total() ||
                                          (needed_retry && launched.total() > trials.back().launched.total()));
    trials.push_back(trial);
    previous = &run;
  }
  return trials;
}

bool IsPlausible(const PodMemory& pod) {
  return pod.heap > 0 && pod.heap == InRange(pod.heap) && pod.overhead == InRange(pod.overhead) &&
         pod.other == InRange(pod.other);
}

int64_t Scaled(int64_t figure, double factor) {
  constexpr double kRoundingError = 1e-6;
  const double product = std::ceil(static_cast<double>(figure) * factor - kRoundingError);
  return static_cast<int64_t>(std::clamp(product, 0.0, static_cast<double>(kLargestFigure)));
}

}  // namespace spark_operator::steps::sizing
