// What kubeflow_metrics.cc adds to a scrape.
#pragma once

#include <prometheus/metric_family.h>

#include <vector>

#include "operator/telemetry/metrics.h"

namespace spark_operator::metrics {

// The workqueue_* series are copies of some of our `own` metrics, under the names that Kubeflow has.
std::vector<prometheus::MetricFamily> KubeflowFamilies(const std::vector<prometheus::MetricFamily>& own,
                                                       const std::vector<ControllerReadings>& controllers);

}  // namespace spark_operator::metrics
