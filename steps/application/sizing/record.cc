#include <algorithm>

#include "steps/application/sizing/shrunken.h"
#include "steps/application/steps.h"
#include "steps/sizing/recommend.h"

namespace spark_operator::steps {
namespace {

// A history that cannot be written holds the clean-up back for only so many tries.
constexpr int kMostFailedRecordings = 3;

// The controller adds the application's name and uid.
PastRun PastRunOf(const Snapshot& in, const Sizing& sizing) {
  const OutOfMemoryRoles lack = OutOfMemoryOf(in.status);
  return {.attempt = in.status.attempt.id,
          // In whole seconds, as Kubeflow's API has it, so that quick runs of both APIs keep their order.
          .ended = absl::FromUnixSeconds(absl::ToUnixSeconds(std::min(in.status.current().at, in.now))),
          .succeeded = in.status.current().state == State::kSucceeded,
          .written = sizing.terms.written,
          .launched = sizing.launched(),
          .was_raised = sizing.raised.has_value(),
          .driver_out_of_memory = lack.driver,
          .executor_out_of_memory = lack.executors,
          .usage = in.status.usage};
}

}  // namespace

StepResult HistoryStep(const Snapshot& in) {
  const Sizing* sizing = SizingOfAttempt(in.status);
  if (sizing == nullptr || sizing->is_recorded) return Proceed{};
  if (in.status.phase() != Phase::kStopping || CurrentLaunch(in.status) == nullptr) return Proceed{};
  if (!in.history_with_run) return request::RecordRun{sizing->terms, PastRunOf(in, *sizing)};
  Sizing recorded = *sizing;
  recorded.is_recorded = true;
  if (const std::optional<Refusal>& refusal = in.history_with_run->refusal) {
    if (refusal->is_transient && in.failed_recordings < kMostFailedRecordings)
      return Postpone{in.now + absl::Seconds(1)};
    recorded.problem = Shortened("The run cannot be added to the history: " + refusal->cause.message);
  } else {
    recorded.problem.clear();
    recorded.recommendation = Recommend(in.history_with_run->history, sizing->terms.written, sizing->terms.bounds);
  }
  return StoreSizing{std::move(recorded)};
}

}  // namespace spark_operator::steps
