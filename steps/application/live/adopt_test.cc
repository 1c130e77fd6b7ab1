#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using observers::Running;

TEST(Adopt, PutsFinalizersOnOnlyWhileAnAttemptChangesHands) {
  const Given launched_here{State::kRunningHealthy};
  const Given inherited = launched_here.And([](Snapshot& s) { s.inherited_at = s.now; });
  const Given foreign = inherited.Pod(Running(), false).And([](Snapshot& s) { s.driver->is_foreign = true; });
  Check({
      {"another operator's driver", foreign, "complete-status"},
      {"once its status has our fields", foreign.And([](Snapshot& s) { s.status_is_complete = true; }), "hold-pod"},
      {"another instance's driver", inherited.Pod(Running(), false), "hold-pod"},
      {"a freed application", inherited.Pod(Running()).And([](auto& s) { s.app.has_finalizer = false; }), "+finalizer"},
      {"nothing missing", inherited.Pod(Running()), "wait inf"},
      {"the outcome comes first", inherited.Pod(observers::Finished(0), false), "Succeeded"},
      {"too late for one", inherited.Pod(observers::Deleted(Running(), observers::kNow), false),
       "wait inf for DriverTerminating"},
      {"released on purpose", inherited.Pod(Running(), false).After(120), "wait inf"},
      {"our own, released", launched_here.Pod(Running(), false), "wait inf"},
  });
}

TEST(FinalizerStep, PutsTheApplicationsBackWhileItsDriverIsHeld) {
  const Given replaced = Given{State::kRunningHealthy}.And([](Snapshot& s) { s.app.has_finalizer = false; });
  Check({
      {"after kubectl replace", replaced.Pod(Running()), "+finalizer"},
      {"a release may be under way", replaced.Pod(Running()).And([](auto& s) { s.driver_is_confirmed = false; }),
       "confirm"},
      {"after a release", replaced.Pod(Running(), false), "wait inf"},
      {"the outcome comes first", replaced.Pod(observers::Finished(0)), "Succeeded"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
