// Tests write their JSON as YAML, which needs fewer quotes.
#pragma once

#include <nlohmann/json.hpp>

#include "operator/base/yaml.h"

namespace spark_operator {

inline Json Yaml(const std::string& text) { return ParseYaml(text).value(); }

}  // namespace spark_operator
