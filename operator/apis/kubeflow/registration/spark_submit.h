// From spark-submit's flags to the spec of a SparkApplication in sparkoperator.k8s.io.
#pragma once

#include "absl/status/statusor.h"
#include "operator/apis/submit_request.h"

namespace spark_operator::apis::kubeflow {

// Images and service accounts move from the properties into their own fields, since this API refuses those properties.
absl::StatusOr<Json> SpecFromFlags(SubmitRequest request);
void SetProperty(Json& spec, const std::string& key, const std::string& value);
void DropIdentity(Json& spec);

}  // namespace spark_operator::apis::kubeflow
