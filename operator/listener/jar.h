// The Java in this folder, which measures what a job uses. docs/measuring.md describes it.
#pragma once

#include <string_view>

namespace spark_operator::listener {

// The classes for Spark to load as metrics sources.
inline constexpr const char* kDriverSource = "sparkoperator.listener.DriverSource";
inline constexpr const char* kExecutorSource = "sparkoperator.listener.ExecutorSource";

// As a ConfigMap's binaryData has it.
std::string_view JarInBase64();

}  // namespace spark_operator::listener
