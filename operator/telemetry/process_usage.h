// This process's CPU time, memory and open files.
#pragma once

#include <cstdint>

#include "absl/time/time.h"

namespace spark_operator {

// A figure that cannot be read is zero.
struct ProcessUsage {
  absl::Time started;
  absl::Duration cpu;
  uint64_t resident_bytes = 0;
  uint64_t virtual_bytes = 0;
  uint64_t open_files = 0;
  uint64_t max_files = 0;
};

ProcessUsage ReadProcessUsage();

}  // namespace spark_operator
