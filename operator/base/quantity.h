// Kubernetes' quantities, as in 500m, 0.5 or 2Gi.
#pragma once

#include <optional>
#include <string_view>

namespace spark_operator {

// Returns nullopt if the API server would reject the text.
std::optional<double> ParseQuantity(std::string_view text);

}  // namespace spark_operator
