// A request that did not succeed, as the steps are told of it.
#pragma once

#include "absl/time/time.h"
#include "observers/cause.h"

namespace spark_operator::steps {

struct Refusal {
  observers::Cause cause;
  bool permanent = false;  // Sending the same request again cannot succeed.
};

// No watch of ours reports that a quota or a name has become free, so such a request is repeated on a timer.
inline constexpr absl::Duration kRetryAfterRefusal = absl::Seconds(2);

}  // namespace spark_operator::steps
