// Whether a stage of starting up has taken too long.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

enum class Stage { kDriverStart, kDriverReady, kExecutorsStart };

// A limit of zero or less means none.
inline absl::Time Deadline(absl::Time since, absl::Duration limit) {
  return limit > absl::ZeroDuration() ? since + limit : absl::InfiniteFuture();
}

// Nothing before the deadline. After it, the limit that was missed and `why`, or else the pod's own explanation.
std::optional<Cause> TimedOut(const Pod& pod, Stage stage, absl::Time since, absl::Duration limit, absl::Time now,
                              std::optional<Cause> why = std::nullopt);

}  // namespace spark_operator::observers
