// From spark-submit's flags to the spec of a SparkApplication in spark.apache.org.
#pragma once

#include "absl/status/statusor.h"
#include "operator/apis/submit_request.h"

namespace spark_operator::apis {

// Fails for a jar with no main class.
absl::StatusOr<Json> ApacheSpecFromFlags(SubmitRequest request);
void SetApacheProperty(Json& spec, const std::string& key, const std::string& value);
void DropApacheIdentity(Json& spec);

}  // namespace spark_operator::apis
