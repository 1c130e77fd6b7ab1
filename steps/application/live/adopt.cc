#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// During a handover, the previous instance may remove its finalizers after we first saw them. So for this long we put
// missing ones back. A later removal is deliberate, as by `spark-operator release`.
constexpr absl::Duration kHandover = absl::Minutes(2);

}  // namespace

StepResult AdoptStep(const Snapshot& in) {
  if (in.now >= in.inherited_at + kHandover) return Proceed{};
  if (!in.driver->has_finalizer) {
    if (in.driver->is_foreign && !in.status_is_complete) return request::CompleteStatus{};
    return request::HoldDriver{};
  }
  if (!in.app.has_finalizer) return request::AddFinalizer{};
  return Proceed{};
}

// `spark-operator release` frees the driver before the application, and an update of the application leaves it held.
StepResult FinalizerStep(const Snapshot& in) {
  if (in.app.has_finalizer || !in.driver || !in.driver->has_finalizer || in.driver->pod.stopped()) return Proceed{};
  if (!in.driver_is_confirmed) return request::ConfirmDriver{};
  return request::AddFinalizer{};
}

}  // namespace spark_operator::steps
