// A run's history in sparkoperator.k8s.io, whose status keeps only each attempt's launch and its last state.
#pragma once

#include "operator/apis/run_history.h"

namespace spark_operator::apis::kubeflow {

RunHistory ReadHistory(const Json& stored, const steps::Status& status);

}  // namespace spark_operator::apis::kubeflow
