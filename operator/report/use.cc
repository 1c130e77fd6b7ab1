#include "operator/report/use.h"

#include <algorithm>

namespace spark_operator::report {
namespace {

// Spark's own figures. It sets 300 MiB of a heap aside, and gives spark.memory.fraction of the rest to its pool.
constexpr int64_t kReservedHeap = 300;
constexpr int64_t kLeastHeap = 450;
constexpr int64_t kLeastOverhead = 384;
constexpr double kDefaultPoolFraction = 0.6;

double Share(int64_t part, int64_t whole) {
  return whole > 0 ? std::min(1.0, static_cast<double>(part) / static_cast<double>(whole)) : 0;
}

// A JVM fills whatever heap it is given, so neither the heap's peak nor the resident size says what it needed.
int64_t NeededHeap(const observers::MemoryPeaks& peaks, int64_t heap) {
  const double measured_fraction = Share(peaks.pool, heap - kReservedHeap);
  const double fraction = measured_fraction > 0 ? measured_fraction : kDefaultPoolFraction;
  const double for_pool = static_cast<double>(peaks.execution + peaks.storage) / fraction;
  const int64_t with_pool = kReservedHeap + static_cast<int64_t>(std::min(for_pool, static_cast<double>(heap)));
  return std::min(heap, std::max({kLeastHeap, peaks.live_heap, with_pool}));
}

int64_t NeededMemory(const observers::MemoryPeaks& peaks, const steps::PodMemory& pod, bool was_heap_short) {
  const int64_t heap = was_heap_short ? pod.heap : NeededHeap(peaks, pod.heap);
  // Off-heap memory is not measured, so all of `other` counts.
  const int64_t beside_heap = std::min(pod.overhead, kLeastOverhead) + std::max(pod.other, peaks.python_resident);
  return std::min(pod.total(), heap + beside_heap);
}

}  // namespace

bool HasGcPressure(const observers::Measurement& measured) {
  constexpr double kMostGcShare = 0.1;
  return Share(measured.task_gc_millis, measured.task_millis) > kMostGcShare;
}

std::optional<Use> UseOf(const steps::PastRun& run) {
  const steps::Sizes& sizes = run.launched;
  if (!run.usage.measured || sizes.driver.total() == 0) return std::nullopt;
  const observers::Measurement& measured = *run.usage.measured;
  const steps::Reservation& total = run.usage.total;
  const steps::Reservation executors = {std::min(run.usage.executors.core_seconds, total.core_seconds),
                                        std::min(run.usage.executors.gib_seconds, total.gib_seconds)};
  const bool has_executors = sizes.executor.total() > 0;
  const bool lacks_executors_peaks =
      has_executors && measured.task_millis > 0 && measured.executor == observers::MemoryPeaks();
  if (measured.driver == observers::MemoryPeaks() || lacks_executors_peaks) return std::nullopt;
  if (executors.gib_seconds > 0 && (!has_executors || (measured.task_millis > 0 && measured.slot_millis == 0)))
    return std::nullopt;

  // Without executor pods, the tasks ran in the driver.
  const bool were_tasks_short =
      measured.spilled > 0 || measured.evicted > 0 || measured.out_of_memory_tasks > 0 || HasGcPressure(measured);
  Use use = {.driver_need = NeededMemory(measured.driver, sizes.driver, were_tasks_short && !has_executors),
             .executor_need = NeededMemory(measured.executor, sizes.executor, were_tasks_short)};
  if (run.driver_out_of_memory) use.driver_need = sizes.driver.total();
  if (run.executor_out_of_memory) use.executor_need = sizes.executor.total();
  // Subtracting the waste keeps what was used within the total, whatever the rounding.
  const double idle_cores = executors.core_seconds * (1 - Share(measured.task_millis, measured.slot_millis));
  const double spare_memory =
      executors.gib_seconds * (1 - Share(use.executor_need, sizes.executor.total())) +
      (total.gib_seconds - executors.gib_seconds) * (1 - Share(use.driver_need, sizes.driver.total()));
  use.used = {total.core_seconds - idle_cores, std::max(0.0, total.gib_seconds - spare_memory)};
  return use;
}

std::optional<Use> UseOf(const steps::Status& status) {
  if (!status.sizing) return std::nullopt;
  const observers::FullHeap full_heap = status.retries.full_heap;
  const steps::Entry* ending = steps::CurrentEnding(status);
  const bool was_killed = ending != nullptr && ending->cause.reason == steps::Reason::kOOMKilled;
  return UseOf(steps::PastRun{.launched = status.sizing->launched(),
                              .driver_out_of_memory = was_killed || full_heap == observers::FullHeap::kDriver,
                              .executor_out_of_memory = status.executor_failures.out_of_memory > 0 ||
                                                        full_heap == observers::FullHeap::kExecutor,
                              .usage = status.usage});
}

}  // namespace spark_operator::report
