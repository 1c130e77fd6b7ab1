#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using observers::Finished;
using observers::Pending;
using observers::Running;
using enum State;

void GateOn(Snapshot& s) { s.settings.driver_budgets = true; }
void Asks(Snapshot& s) { s.app.wants_budget = true; }
void JustFailed(Snapshot& s) { s.budget_failure = BudgetFailure{"no", 3, s.now}; }
auto Has(Budget::Is is) {
  return [is](Snapshot& s) { s.budget = Budget{"b", is}; };
}

TEST(Budget, ExistsWhileBothGatesAreOpenAndTheDriverIsLive) {
  using enum Budget::Is;
  const Given running = Given{kRunningHealthy}.Pod(Running());
  const Given wanted = running.And(GateOn).And(Asks);
  const Given protected_driver = wanted.And(Has(kCurrent));
  Check({
      {"only the gate", running.And(GateOn), "wait inf"},
      {"only the field", running.And(Asks), "wait inf"},
      {"both", wanted, "+budget"},
      {"before the driver starts", Given{kDriverRequested}.Pod(Pending()).And(GateOn).And(Asks), "+budget"},
      {"settled", protected_driver, "wait inf"},
      {"the field went", running.And(GateOn).And(Has(kCurrent)), "withdraw-budget"},
      {"the gate closed", running.And(Asks).And(Has(kCurrent)), "withdraw-budget"},
      {"an earlier attempt's", wanted.And(Has(kOfEarlierAttempt)), "withdraw-budget"},
      {"a lost reply", wanted.And(Has(kUnconfirmed)), "+budget"},
      {"a failure waits", wanted.And(JustFailed), "wait 1s for DisruptionBudgetFailed"},
      {"and is retried", wanted.And(JustFailed).After(1), "+budget"},
      {"and is forgotten with the wish", running.And(JustFailed), "wait inf"},
      {"and hides no outcome", wanted.And(JustFailed).Pod(Finished(0)), "Succeeded"},
  });
}

TEST(Budget, GoesBeforeTheDriverOnEveryWayOut) {
  for (const Budget::Is is : {Budget::Is::kCurrent, Budget::Is::kUnconfirmed}) {
    for (const Given& in : {Given{kRunningHealthy}.Deleting(), Given{kDriverStartTimedOut}, Given{kScheduledToRestart},
                            Given{kSucceeded, kTerminatedWithoutReleaseResources}}) {
      EXPECT_EQ(Outcome(in.Pod(Running()).And(GateOn).And(Asks).And(Has(is)).And(JustFailed)), "delete-budget");
    }
  }
}

}  // namespace
}  // namespace spark_operator::steps
