// How much memory the measurements ask for.
#pragma once

#include <string>

#include "steps/sizing/trial.h"

namespace spark_operator::steps::sizing {

// Spark refuses a heap under 450 MiB, and some collectors hide a ninth of the heap from that check.
inline constexpr int64_t kSmallestHeap = 512;

// Over the worst recent run, for an input that varies from day to day.
inline constexpr double kHeadroom = 1.3;

struct Need {
  PodMemory memory;
  std::string evidence;  // The figures that decided it, as in "used at most 80 MiB for execution and storage".
};

// What the worst of these runs needs, with headroom. At least one of them must be measured.
Need NeedOf(Trials trials, const PodMemory& written);

// How much Spark would have had for execution and storage with another heap.
int64_t PoolAt(const Trial& trial, int64_t heap);

// Whether the recent runs are all much smaller than these earlier ones, by their input or their working set.
bool HasFallen(Trials earlier, Trials recent);

// To a size that reads well and that noise seldom moves.
int64_t RoundedUp(int64_t mebibytes);

}  // namespace spark_operator::steps::sizing
