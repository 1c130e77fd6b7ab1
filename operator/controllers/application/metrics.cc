#include "operator/controllers/application/metrics.h"

#include "operator/telemetry/metrics.h"

namespace spark_operator::controllers {

HistoryRecorder::Listener MeasureAttempts() {
  using steps::State;
  for (const State state : steps::CommonStates()) {
    if (steps::PhaseOf(state) == steps::Phase::kStopping) metrics::CountOutcomes(steps::NameOf(state), 0);
  }
  return [](const ResourceView& application, const steps::Status& before, const steps::Status& after) {
    // Time spent in a back-off, a suspension or the queue says nothing of the operator's speed.
    const bool was_held = after.attempt.id > 0 || steps::IsHeldBack(before) ||
                          (!before.history.empty() && before.current().state == State::kScheduledToRestart);
    const steps::Entry* previous = before.history.empty() ? nullptr : &before.current();
    for (const steps::Entry& entry : steps::EntriesSince(before, after)) {
      if (entry.state == State::kSucceeded || steps::IsFailure(entry.state))
        metrics::CountOutcomes(steps::NameOf(entry.state), 1);
      if (entry.state == State::kDriverRequested && !was_held) metrics::ObserveLaunch(entry.at - application.created);
      const bool starts = previous != nullptr && previous->state == State::kDriverRequested &&
                          steps::PhaseOf(entry.state) <= steps::Phase::kRunning;
      if (starts) metrics::ObserveStart(entry.at - previous->at);
      previous = &entry;
    }
  };
}

}  // namespace spark_operator::controllers
