// The API server's time of day. Timestamps in objects are the server's, so only this clock may judge them.
#pragma once

#include <string>
#include <string_view>

#include "operator/async/host.h"

namespace spark_operator::kube {

// It starts at the machine's time and runs with the steady clock, so setting the machine's clock does not move it. The
// Date header of each reply corrects it.
class ServerClock {
 public:
  absl::Time Now() const { return SteadyNow() + offset_; }

  // `date` is from the reply to a request that was `sent` at that steady time, and has just been answered.
  void Observe(std::string_view date, absl::Time sent);

 private:
  absl::Duration offset_ = WallNow() - SteadyNow();
  std::string last_date_;
};

}  // namespace spark_operator::kube
