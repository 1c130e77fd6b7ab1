// One simulation: the real controllers against an API server in memory, under a workload and faults that a seed draws.
#pragma once

#include <cstdint>
#include <string>

namespace spark_operator::simulator {

struct Result {
  std::string violation;  // Empty if all guarantees held.
  std::string trace;      // What led up to it.
  size_t requests = 0;
  size_t digest = 0;  // Of all that happened. The same seed gives the same one.
};

// A trace of over 100 lines is about all resources, and not just the one that broke a guarantee.
Result Simulate(uint64_t seed, size_t trace_lines = 40);

}  // namespace spark_operator::simulator
