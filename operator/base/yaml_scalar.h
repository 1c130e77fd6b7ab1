// What an unquoted YAML scalar means to kubectl, which follows YAML 1.1 without dates and base 60.
#pragma once

#include <string>

#include "operator/base/json.h"

namespace spark_operator {

// A number with no fraction is whole, as it is once kubectl has sent it.
Json WholeIfExact(double number);

// Null, a boolean, a number or the text itself.
Json ResolvePlainScalar(const std::string& text);

}  // namespace spark_operator
