// The time of day that the controllers decide by.
#pragma once

#include <functional>

#include "operator/async/host.h"

namespace spark_operator::controllers {

class Clock {
 public:
  // The runtime passes the API server's time. The default is the machine's.
  Clock() = default;
  explicit Clock(std::function<absl::Time()> now) : now_(std::move(now)) {}

  // In whole microseconds, as status keeps it, so that a time compares equal after being stored.
  absl::Time Now() const { return absl::FromUnixMicros(absl::ToUnixMicros(now_())); }

 private:
  std::function<absl::Time()> now_ = WallNow;
};

}  // namespace spark_operator::controllers
