// The metrics that dashboards for Kubeflow's operator expect, for a kind whose registration asks for them.
#pragma once

#include "operator/controllers/application/pod_view.h"
#include "operator/controllers/framework/status_recorder.h"

namespace spark_operator::controllers {

HistoryRecorder::Listener CountKubeflowChanges();

// Before each scrape.
void MeasureKubeflowRunning(const ResourceStore& applications, const PodStore& pods);

}  // namespace spark_operator::controllers
