// The version in version.bzl.
#pragma once

#include <string_view>

namespace spark_operator::runtime {

inline constexpr std::string_view kVersion =
#include "operator/runtime/version.inc"
    ;

}  // namespace spark_operator::runtime
