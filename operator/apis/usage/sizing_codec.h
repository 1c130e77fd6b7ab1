// status.sizing and its parts. Any JSON is safe to pass to the decoders.
#pragma once

#include <optional>
#include <string_view>

#include "operator/base/json.h"
#include "steps/sizing/sizing.h"

namespace spark_operator::apis {

inline constexpr size_t kLongestSizingKey = 253;

// As spec.sizing.mode has them.
std::string_view NameOf(steps::SizingMode mode);
std::optional<steps::SizingMode> SizingModeNamed(std::string_view name);

Json EncodeSizes(const steps::Sizes& sizes);
steps::Sizes DecodeSizes(const Json& json);

Json EncodeRecommendation(const steps::Recommendation& recommendation);
std::optional<steps::Recommendation> DecodeRecommendation(const Json& json);

Json EncodeSizing(const steps::Sizing& sizing);
std::optional<steps::Sizing> DecodeSizing(const Json& json);

}  // namespace spark_operator::apis
