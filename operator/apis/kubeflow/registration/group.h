// The kinds of sparkoperator.k8s.io.
#pragma once

#include "operator/apis/api_group.h"
#include "operator/apis/kubeflow/options.h"

namespace spark_operator::apis::kubeflow {

ApiGroup Group(const Options& options);

}  // namespace spark_operator::apis::kubeflow
