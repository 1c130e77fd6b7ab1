#include <algorithm>

#include "observers/driver_timeout.h"
#include "steps/obstacle.h"
#include "steps/steps.h"

namespace spark_operator::steps {
namespace {

using observers::Stage;

struct Limit {
  Stage stage;
  absl::Duration duration;
  State missed;
};

Limit LimitOf(State state, const Timeouts& timeouts) {
  if (state == State::kDriverRequested) {
    return {Stage::kDriverStart, timeouts.may_queue ? absl::ZeroDuration() : timeouts.driver_start,
            State::kDriverStartTimedOut};
  }
  if (state == State::kDriverStarted) return {Stage::kDriverReady, timeouts.driver_ready, State::kDriverReadyTimedOut};
  return {Stage::kExecutorsStart, timeouts.executors_start, State::kExecutorsStartTimedOut};
}

}  // namespace

StepResult TimeoutStep(const Snapshot& in) {
  const Entry& current = in.status.current();
  if (PhaseOf(current.state) != Phase::kStarting) return Proceed{};
  const Limit limit = LimitOf(current.state, in.app.timeouts);
  // The operator that launched it had no such limit.
  const bool is_adopted = !in.app.spec.empty() && in.status.spec.empty();
  const absl::Time since = is_adopted ? std::max(current.at, in.inherited_at) : current.at;
  const absl::Time look_at = NextLookAtEvents(in);
  if (in.now >= look_at) return Action{Action::Kind::kReadEvents};
  const std::optional<Cause> obstacle = ObstacleOf(in);
  const ExecutorFailures& failures = in.status.executor_failures;
  const bool blames_executors = limit.stage == Stage::kExecutorsStart && failures.count > 0;
  if (const auto cause = observers::TimedOut(in.driver->pod, limit.stage, since, limit.duration, in.now,
                                             blames_executors ? failures.last : obstacle)) {
    return MoveTo{limit.missed, *cause, true};
  }
  return Wait{std::min(observers::Deadline(since, limit.duration), look_at), obstacle};
}

}  // namespace spark_operator::steps
