// From applications of sparkoperator.k8s.io to the metrics that its users' dashboards know.
#pragma once

#include "operator/controllers/framework/status_recorder.h"

namespace spark_operator::controllers {

StatusRecorder::Listener CountKubeflowChanges(const kube::Cache* applications);

// Before each scrape.
void MeasureKubeflowRunning(const kube::Cache& applications, const kube::Cache& pods);

}  // namespace spark_operator::controllers
