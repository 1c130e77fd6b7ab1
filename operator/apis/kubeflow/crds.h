// The CustomResourceDefinitions of sparkoperator.k8s.io.
#pragma once

#include <span>
#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

// One YAML document for each kind.
std::span<const std::string_view> Crds();

// By kind, the schemas of whole manifests, with the embedded Kubernetes types filled in.
std::map<std::string, Json> Schemas();

}  // namespace spark_operator::apis::kubeflow
