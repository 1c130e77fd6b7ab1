// The ConfigMap that holds one key's sizing history.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "operator/base/json.h"
#include "steps/sizing/history.h"

namespace spark_operator::apis {

inline constexpr const char* kSizingHistoryLabel = "spark.operator/sizing-history";

struct HistoryMap {
  std::string key;
  steps::SizingHistory history;
  std::optional<steps::Recommendation> recommendation;  // As of the last run, for people to read.
};

std::string HistoryMapName(std::string_view key);

// Without a namespace.
Json EncodeHistoryMap(const HistoryMap& map);
// Nothing for a ConfigMap without the label. Anyone in the namespace can edit one, so any JSON is safe to pass, and
// runs that cannot be read are left out.
std::optional<HistoryMap> DecodeHistoryMap(const Json& config_map);

}  // namespace spark_operator::apis
