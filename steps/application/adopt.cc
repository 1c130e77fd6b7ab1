#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// The instance that had the attempt may take its finalizers off after we first saw them on. Later than this,
// whoever takes them off means it, as `spark-operator release` does.
constexpr absl::Duration kHandover = absl::Minutes(2);

}  // namespace

StepResult AdoptStep(const Snapshot& in) {
  if (in.now >= in.inherited_at + kHandover) return Proceed{};
  if (!in.driver->has_finalizer) return Action{Action::Kind::kHoldPod, in.driver->pod.name};
  if (!in.app.has_finalizer) return Action{Action::Kind::kAddFinalizer};
  return Proceed{};
}

}  // namespace spark_operator::steps
