// A failed driver's cause, completed from its log and from what is known of its executors.
#pragma once

#include <optional>
#include <string_view>

#include "observers/driver_running.h"

namespace spark_operator::observers {

struct FailureEvidence {
  std::string_view log;                   // The end of the driver's, as text. Empty if it was not read.
  std::optional<Cause> executor_failure;  // The attempt's last.
};

// `ending` is the pod's. It is returned as it is unless Spark's container exited by itself with an error.
Ending WithRootCause(Ending ending, const Pod& pod, const FailureEvidence& evidence);

// Whether a log can add to this ending.
bool IsExplainedByLog(const Ending& ending);

// The wait of a driver whose executors the API server refuses with `words`.
Cause ExecutorsRefusedCause(std::string_view words);

}  // namespace spark_operator::observers
