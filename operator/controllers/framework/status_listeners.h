// The listeners that turn changes of status into log lines and metrics.
#pragma once

#include <string_view>

#include "operator/controllers/framework/status_recorder.h"

namespace spark_operator::controllers {

// Logs each new state and each new reason for waiting.
StatusRecorder::Listener LogChanges(std::string_view kind);

// Counts outcomes, and times launches and starts.
StatusRecorder::Listener MeasureAttempts(const kube::Cache* applications);

}  // namespace spark_operator::controllers
