#include "operator/controllers/framework/status_listeners.h"

#include "operator/telemetry/log.h"
#include "operator/telemetry/metrics.h"
#include "steps/application/admission.h"

namespace spark_operator::controllers {

using steps::State;

StatusRecorder::Listener LogChanges(std::string_view kind) {
  return [kind](const kube::ObjectMeta& resource, const steps::Status& before, const steps::Status& after) {
    const auto log = [&](LogLevel level, std::string_view what, State state, const steps::Cause& cause) {
      // Only the reason: a message can quote a manifest's values or a driver's output.
      LogAbout({kind, resource.ns, resource.name, after.attempt.id}, level, what,
               {{"state", steps::NameOf(state)}, {"reason", cause.reason}});
    };
    for (const steps::Entry& entry : steps::EntriesSince(before, after)) {
      log(steps::IsFailure(entry.state) ? LogLevel::kWarning : LogLevel::kInfo, "new state", entry.state, entry.cause);
    }
    const bool moves_up = before.waiting && after.waiting && before.waiting->cause.reason == steps::kQueued &&
                          after.waiting->position > 0;
    if (after.waiting && after.waiting != before.waiting && !moves_up)
      log(LogLevel::kInfo, "waiting", after.current().state, after.waiting->cause);
  };
}

StatusRecorder::Listener MeasureAttempts(const kube::Cache* applications) {
  for (const State state : steps::CommonStates()) {
    if (steps::PhaseOf(state) == steps::Phase::kStopping) metrics::CountOutcomes(steps::NameOf(state), 0);
  }
  return [applications](const kube::ObjectMeta& resource, const steps::Status& before, const steps::Status& after) {
    const auto view = std::static_pointer_cast<const ResourceView>(applications->Get(resource.key()));
    // A back-off, a suspension or the queue is no delay of ours.
    const bool was_held = after.attempt.id > 0 || steps::IsHeldBack(before) ||
                          (!before.history.empty() && !steps::QueueReasonOf(before.current().cause.message).empty()) ||
                          (!before.history.empty() && before.current().state == State::kScheduledToRestart);
    const steps::Entry* previous = before.history.empty() ? nullptr : &before.current();
    for (const steps::Entry& entry : steps::EntriesSince(before, after)) {
      if (entry.state == State::kSucceeded || steps::IsFailure(entry.state))
        metrics::CountOutcomes(steps::NameOf(entry.state), 1);
      if (entry.state == State::kDriverRequested && view && !was_held) metrics::ObserveLaunch(entry.at - view->created);
      const bool starts = previous != nullptr && previous->state == State::kDriverRequested &&
                          steps::PhaseOf(entry.state) <= steps::Phase::kRunning;
      if (starts) metrics::ObserveStart(entry.at - previous->at);
      previous = &entry;
    }
  };
}

}  // namespace spark_operator::controllers
