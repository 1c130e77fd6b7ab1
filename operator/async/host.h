// What a process takes from its machine besides I/O: the time, alarms and chance. A simulator can replace all three.
#pragma once

#include <cstdint>
#include <functional>

#include "absl/time/time.h"

namespace spark_operator {

// For durations. It cannot be set, and its zero means nothing.
absl::Time SteadyNow();
// The machine's own time of day, which may be wrong or jump. Decisions go by kube::ServerClock.
absl::Time WallNow();

// Not for secrets.
uint64_t RandomBits();
// In [0, 1).
inline double RandomFraction() { return static_cast<double>(RandomBits() >> 11) * 0x1p-53; }

class SimulatedHost {
 public:
  virtual ~SimulatedHost() = default;

  virtual absl::Time Steady() = 0;
  virtual absl::Time Wall() = 0;
  virtual uint64_t Random() = 0;
  // Stands in for the timers of Sleep and Waiters.
  virtual void SetAlarm(absl::Duration delay, std::function<void()> ring) = 0;
};

// Null on a real machine.
inline SimulatedHost* simulated_host = nullptr;

}  // namespace spark_operator
