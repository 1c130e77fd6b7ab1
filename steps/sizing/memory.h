// The choice of one role's memory.
#pragma once

#include <string>

#include "steps/sizing/trial.h"

namespace spark_operator::steps::sizing {

struct MemoryChoice {
  PodMemory memory;
  std::string why;  // A clause, as in "it ran out of memory at 1408 MiB". Empty if nothing is known of the role.
};

MemoryChoice ChooseMemory(Trials trials, const PodMemory& written, const MemoryBounds& bounds);

}  // namespace spark_operator::steps::sizing
