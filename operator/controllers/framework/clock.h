// The controllers' only source of the time, so that a test can set it.
#pragma once

#include <functional>

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace spark_operator::controllers {

class Clock {
 public:
  // The system's wall clock, unless another is given.
  Clock() = default;
  explicit Clock(std::function<absl::Time()> now) : now_(std::move(now)) {}

  // In whole microseconds, as status keeps it, so that a time compares equal after being stored.
  absl::Time Now() const { return absl::FromUnixMicros(absl::ToUnixMicros(now_())); }

 private:
  std::function<absl::Time()> now_ = absl::Now;
};

}  // namespace spark_operator::controllers
