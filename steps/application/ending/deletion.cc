#include "steps/application/ending/release.h"
#include "steps/application/launch/workload.h"
#include "steps/application/live/observe.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

StepResult RemoveFinalizers(const Snapshot& in) {
  if (in.app.orphaning && in.app.has_finalizer && !in.driver && !in.driver_is_absent) return request::FindDriver{};
  if (in.driver && in.driver->has_finalizer) return request::ReleasePod{in.driver->pod.name};
  if (in.app.has_finalizer) return request::RemoveFinalizer{};
  return Wait{};
}

}  // namespace

StepResult DeletionStep(const Snapshot& in) {
  const State state = in.status.current().state;
  if (state == State::kResourceReleased || in.app.orphaning) return RemoveFinalizers(in);
  if (in.driver && PhaseOf(state) < Phase::kStopping) {
    const auto ending = observers::DriverEnding(in.driver->pod);
    if (ending && ending->kind != observers::Ending::Kind::kDisrupted) return RecordEnding(in, *ending);
  }
  if (StepResult pending = ReleaseAttempt(in); !std::holds_alternative<Proceed>(pending)) return pending;
  // A Workload that we may not delete is left to the garbage collector.
  if (StepResult pending = ReleaseQuota(in); !std::holds_alternative<Proceed>(pending) && !in.kueue.refusal)
    return pending;
  return MoveTo{State::kResourceReleased, {Reason::kDeleted, "The application was deleted."}};
}

}  // namespace spark_operator::steps
