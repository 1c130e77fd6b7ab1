#include "steps/application/steps.h"

namespace spark_operator::steps {

StepResult GiveUp(const Snapshot& in, MoveTo failure) {
  if (!in.driver) return failure;
  // A stalled watch hides that the driver has started or ended.
  if (!in.driver_is_confirmed) return request::ConfirmDriver{};
  // Executors are too many to read, so their timeout waits for the watch.
  if (failure.state == State::kExecutorsStartTimedOut && in.watch_is_failing)
    return Postpone{in.now + absl::Seconds(1)};
  return failure;
}

}  // namespace spark_operator::steps
