#include "sentinel/health.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::sentinel {

bool IsSentinel(std::string_view label_value) { return absl::EqualsIgnoreCase(label_value, "true"); }

absl::Status Liveness(absl::Time oldest_reconcile_began, absl::Time now) {
  // Longer than a request that times out and is told to retry as often as it can be.
  constexpr absl::Duration kStuckAfter = absl::Minutes(30);
  if (now - oldest_reconcile_began < kStuckAfter) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("a reconcile has been running for over ", absl::FormatDuration(kStuckAfter)));
}

}  // namespace spark_operator::sentinel
