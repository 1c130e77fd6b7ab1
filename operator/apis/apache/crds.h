// The CustomResourceDefinitions of spark.apache.org.
#pragma once

#include <span>
#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::apis {

// One YAML document for each kind.
std::span<const std::string_view> ApacheCrds();

// By kind, the schemas of whole manifests, with the embedded Kubernetes types filled in.
std::map<std::string, Json> ApacheSchemas();

}  // namespace spark_operator::apis
