#include "steps/application/steps.h"

namespace spark_operator::steps {

StepResult SuspendStep(const Snapshot& in) {
  if (in.driver || in.driver_may_exist) return Proceed{};
  if (in.app.suspended) return Wait{.cause = Suspension()};
  if (in.app.suspension_stops && IsSuspended(in.status))
    return MoveTo{State::kScheduledToRestart, {std::string(kResuming), "The application is resumed."}};
  return Proceed{};
}

}  // namespace spark_operator::steps
