#include "steps/steps.h"

namespace spark_operator::steps {

StepResult SuspendStep(const Snapshot& in) {
  if (!in.app.suspended || in.driver || in.driver_may_exist) return Proceed{};
  return Wait{.cause = Cause{std::string(kSuspended), "The application is suspended, so no driver is launched."}};
}

}  // namespace spark_operator::steps
