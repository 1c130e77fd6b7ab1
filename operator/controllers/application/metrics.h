// From changes of an application's status to the operator's own metrics.
#pragma once

#include "operator/controllers/framework/status_recorder.h"

namespace spark_operator::controllers {

// Counts outcomes, and times launches and starts.
HistoryRecorder::Listener MeasureAttempts();

}  // namespace spark_operator::controllers
