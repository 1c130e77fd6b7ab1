// The counters of what applications have reserved. They are served with those of metrics.h.
#pragma once

#include <optional>
#include <string_view>

namespace spark_operator::metrics {

// Zeros create the series. Past a limit on the series, namespaces count as one.
void CountUsage(std::string_view ns, double core_seconds, double gib_seconds, std::optional<double> cost);

}  // namespace spark_operator::metrics
