#include "steps/application/observe.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// A driver that finished before we came to delete it has an outcome, and must not run again.
StepResult WhileSuspending(const Snapshot& in) {
  if (!in.driver || in.driver->pod.deletion) return Proceed{};
  const auto ending = observers::DriverEnding(in.driver->pod);
  if (!ending || ending->kind == observers::Ending::Kind::kDisrupted) return Proceed{};
  return RecordEnding(*ending);
}

}  // namespace

StepResult InterruptStep(const Snapshot& in) {
  const State state = in.status.current().state;
  if (state == State::kSuspending) return WhileSuspending(in);
  if (in.app.suspension_stops && in.app.suspended && PhaseOf(state) < Phase::kStopping)
    return MoveTo{State::kSuspending, {std::string(kSuspended), "The application is suspended, so its driver stops."}};
  if (in.app.spec.empty() || state == State::kSuperseded) return Proceed{};
  const std::string& launched = in.status.spec.empty() ? in.app.adopted_spec : in.status.spec;
  if (launched.empty()) return Action{Action::Kind::kNoteSpec};
  if (launched == in.app.spec) return Proceed{};
  return MoveTo{State::kSuperseded, {"SpecChanged", "The spec was edited, so the application runs again."}};
}

}  // namespace spark_operator::steps
