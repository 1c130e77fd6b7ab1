// The least memory that a role's past troubles allow.
#pragma once

#include <optional>
#include <string>

#include "steps/sizing/trial.h"

namespace spark_operator::steps::sizing {

// One step down divides a size by this, and one step back multiplies it. It is retryPolicy.outOfMemory's default too.
inline constexpr double kStep = 1.5;

struct Floor {
  PodMemory memory;
  std::string cause;           // Of the trouble at the largest size, as in "ran out of memory at 1408 MiB".
  int64_t found = 0;           // The largest total with which an out-of-memory retry succeeded.
  int64_t exhausted = 0;       // The largest total that ran out of memory.
  std::optional<int64_t> age;  // Of the latest trouble at less than the written size.
};

// Nothing if no run had trouble, or the job has since become much smaller.
std::optional<Floor> FloorOf(Trials trials, const PodMemory& written);

Trials RecentOf(Trials trials);

// The larger heap with the larger overhead.
PodMemory Covering(const PodMemory& a, const PodMemory& b);

}  // namespace spark_operator::steps::sizing
