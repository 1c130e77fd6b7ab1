// From changes of an application's status to the operator's own metrics.
#pragma once

#include "operator/controllers/application/context.h"
#include "operator/telemetry/metrics.h"

namespace spark_operator::controllers {

// Counts outcomes and failures, and times launches and starts.
HistoryRecorder::Listener MeasureAttempts();

// Remembers what an attempt waits for, so that a scrape need not decode every status.
void NoteWait(const std::optional<steps::Waiting>& waiting, absl::Time now, AttemptMemory& memory);
// The longest wait of each namespace and reason.
std::vector<metrics::Gauge> LongestWaits(const ApplicationContext& context);

}  // namespace spark_operator::controllers
