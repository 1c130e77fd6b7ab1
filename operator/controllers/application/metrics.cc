#include "operator/controllers/application/metrics.h"

#include <map>

namespace spark_operator::controllers {
namespace {

// The kubelet's own reasons are an open set, so they count as one.
std::string BoundedReason(const steps::Reason& reason) {
  return reason.code() == steps::Reason::kOther || reason.empty() ? "Other" : std::string(reason.name());
}

}  // namespace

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
    if (after.phase() != steps::Phase::kTerminated || before.phase() == steps::Phase::kTerminated) return;
    if (const steps::Entry* ending = steps::CurrentEnding(after); ending != nullptr && steps::IsFailure(ending->state))
      metrics::CountFailure(application.meta.ns, BoundedReason(ending->cause.reason));
  };
}

void NoteWait(const std::optional<steps::Waiting>& waiting, absl::Time now, AttemptMemory& memory) {
  // Where the CRD keeps no time, each decision would begin the wait anew.
  const bool goes_on = waiting && memory.waiting && memory.waiting->cause.reason == waiting->cause.reason;
  if (goes_on) return;
  memory.waiting.reset();
  if (waiting) memory.waiting = {{waiting->cause.reason}, waiting->since.value_or(now)};
}

std::vector<metrics::Gauge> LongestWaits(const ApplicationContext& context) {
  std::map<std::pair<std::string, std::string>, absl::Duration> longest;
  const absl::Time now = context.Now();
  for (const auto& [key, memory] : context.memories) {
    if (!memory.waiting) continue;
    absl::Duration& wait = longest[{kube::SplitKey(key).first, BoundedReason(memory.waiting->cause.reason)}];
    wait = std::max(wait, now - *memory.waiting->since);
  }
  std::vector<metrics::Gauge> gauges;
  gauges.reserve(longest.size());
  const std::string kind(context.dialect->names().DistinctKind());
  for (const auto& [group, wait] : longest) {
    gauges.push_back({"longest_wait_seconds",
                      "How long the application that has waited longest for this reason has done so.",
                      {{"kind", kind}, {"namespace", group.first}, {"reason", group.second}},
                      absl::ToDoubleSeconds(wait)});
  }
  return gauges;
}

}  // namespace spark_operator::controllers
