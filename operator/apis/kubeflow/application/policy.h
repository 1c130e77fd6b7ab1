// What the steps need to know of a spec: its restart policy, suspension and time to live.
#pragma once

#include <string>

#include "operator/apis/kubeflow/driver/spec.h"
#include "operator/apis/kubeflow/options.h"
#include "steps/application/application.h"

namespace spark_operator::apis::kubeflow {

// `digest` is the spec's SpecDigest.
steps::Application PolicyOf(const KubeflowSpec& spec, std::string digest, const Options& options);

}  // namespace spark_operator::apis::kubeflow
