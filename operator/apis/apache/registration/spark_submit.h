// From spark-submit's flags to the spec of a SparkApplication in spark.apache.org.
#pragma once

#include "absl/status/statusor.h"
#include "operator/apis/submit_request.h"

namespace spark_operator::apis {

// Fails for a jar with no main class.
absl::StatusOr<Json> ApacheSpecFromFlags(SubmitRequest request);

}  // namespace spark_operator::apis
