// coreRequest, coreLimit and gpu of a Connect server and its executors. Errors name the field.
#pragma once

#include "operator/apis/kubeflow/connect/spec.h"
#include "operator/spark/conf.h"

namespace spark_operator::apis::kubeflow {

// The properties, from which Spark also sizes the executors.
absl::Status SetSizeProperties(const ConnectSpec& spec, spark::Conf& conf);

// Spark does not make the server's pod, so its container gets them here.
absl::Status SizeServer(const ConnectServerSpec& server, Json& container);

}  // namespace spark_operator::apis::kubeflow
