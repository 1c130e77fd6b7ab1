#include "operator/controllers/framework/status_log.h"

#include "operator/telemetry/log.h"

namespace spark_operator::controllers {

HistoryRecorder::Listener LogChanges(std::string_view kind) {
  return [kind](const ResourceView& resource, const steps::Status& before, const steps::Status& after) {
    const auto log = [&](LogLevel level, std::string_view what, steps::State state, const steps::Cause& cause) {
      // Only the reason: a message can quote a manifest's values or a driver's output.
      LogAbout({kind, resource.meta.ns, resource.meta.name, after.attempt.id}, level, what,
               {{"state", steps::NameOf(state)}, {"reason", cause.reason.name()}});
    };
    for (const steps::Entry& entry : steps::EntriesSince(before, after)) {
      log(steps::IsFailure(entry.state) ? LogLevel::kWarning : LogLevel::kInfo, "new state", entry.state, entry.cause);
    }
    const bool only_moves_up = before.waiting && after.waiting &&
                               before.waiting->cause.reason == steps::Reason::kQueued && after.waiting->position > 0;
    if (after.waiting && after.waiting != before.waiting && !only_moves_up)
      log(LogLevel::kInfo, "waiting", after.current().state, after.waiting->cause);
  };
}

}  // namespace spark_operator::controllers
