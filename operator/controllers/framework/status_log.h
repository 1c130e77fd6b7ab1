// Turns changes of an application's or a cluster's status into log lines.
#pragma once

#include <string_view>

#include "operator/controllers/framework/status_recorder.h"

namespace spark_operator::controllers {

// Logs each new state and each new reason for waiting.
HistoryRecorder::Listener LogChanges(std::string_view kind);

}  // namespace spark_operator::controllers
