// From a key's past runs to the sizes of its next.
#pragma once

#include <optional>

#include "steps/sizing/history.h"

namespace spark_operator::steps {

// Nothing if the bounds allow the written sizes and no run with those tells anything. Any history is safe to pass.
std::optional<Recommendation> Recommend(const SizingHistory& history, const Sizes& written, const SizeBounds& bounds);

}  // namespace spark_operator::steps
