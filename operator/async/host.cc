#include "operator/async/host.h"

#include <ctime>

#include "absl/random/random.h"
#include "absl/time/clock.h"

namespace spark_operator {

// CLOCK_BOOTTIME keeps counting while the machine is suspended, as a Lease does.
absl::Time SteadyNow() {
  if (simulated_host != nullptr) return simulated_host->Steady();
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return absl::TimeFromTimespec(now);
}

absl::Time WallNow() { return simulated_host != nullptr ? simulated_host->Wall() : absl::Now(); }

uint64_t RandomBits() {
  if (simulated_host != nullptr) return simulated_host->Random();
  static absl::InsecureBitGen generator;
  return generator();
}

}  // namespace spark_operator
