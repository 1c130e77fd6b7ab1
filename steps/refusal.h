// A request that did not succeed, as the steps are told of it.
#pragma once

#include <algorithm>

#include "absl/time/time.h"
#include "observers/cause.h"

namespace spark_operator::steps {

struct Refusal {
  observers::Cause cause;
  bool permanent = false;  // It cannot pass by waiting: the spec or a rule of the cluster must change.
  // No watch of ours reports that a quota, a name or a policy has changed, so the request is repeated on a timer.
  absl::Time retry_at = absl::InfiniteFuture();
  bool is_transient = false;  // The server failed, and did not decide against it.
};

// The pause after so many failures in a row.
inline absl::Duration PauseAfter(int failures, absl::Duration longest = absl::Seconds(30)) {
  return std::min(absl::Milliseconds(250) * (1 << std::clamp(failures - 1, 0, 8)), longest);
}

// How status and Events tell of a request that will be sent again.
inline observers::Cause RefusedRequest(const Refusal& refusal) {
  return {refusal.cause.reason, "A request has failed, and will be sent again: " + refusal.cause.message};
}

}  // namespace spark_operator::steps
