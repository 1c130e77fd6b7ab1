// Advice on a spec: fields that are allowed but do nothing, and properties that look mistyped.
// None of it is worth a warning on a job that runs, so only validate and render ask.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/apache/common_spec.h"

namespace spark_operator::apis {

struct Advice {
  // Begins with the advice on the fields that both kinds have.
  explicit Advice(const ApacheCommonSpec& spec);

  // Says that `field`, a path below spec, has no effect if it `is_set`.
  void NoEffect(bool is_set, std::string_view field, std::string_view why);

  std::vector<std::string> lines;  // Each as "FIELD: problem".
};

}  // namespace spark_operator::apis
