// The fields of the Kubernetes 1.34 types that manifests embed. Rarely used parts are left open.
#pragma once

#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::schema {

// A schema for Check, by the type's name, such as "PodTemplateSpec". The name must be one in kubernetes_types.cc.
const Json& KubernetesType(std::string_view name);

}  // namespace spark_operator::schema
