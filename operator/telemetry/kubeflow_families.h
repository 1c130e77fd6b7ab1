// What kubeflow_metrics.cc adds to a scrape.
#pragma once

#include <prometheus/metric_family.h>

#include <vector>

#include "operator/telemetry/metrics.h"

namespace spark_operator::metrics {

// The workqueue_* series are some of `own` under other names.
std::vector<prometheus::MetricFamily> KubeflowFamilies(const std::vector<prometheus::MetricFamily>& own,
                                                       const std::vector<ControllerReadings>& controllers);

}  // namespace spark_operator::metrics
