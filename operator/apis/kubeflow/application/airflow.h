// Recognising the applications of Airflow's SparkKubernetesOperator.
#pragma once

#include <optional>

#include "operator/apis/kubeflow/options.h"
#include "operator/base/json.h"
#include "steps/application/application.h"

namespace spark_operator::apis::kubeflow {

// From spec.driver.labels. Nothing unless they name a task instance and its try.
std::optional<steps::TaskTry> AirflowTry(const StringMap& driver_labels, const Options& options);

}  // namespace spark_operator::apis::kubeflow
