#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;

Given Cancelled(std::initializer_list<State> states) {
  return Given(states).And([](Snapshot& s) {
    s.app.cancelled = true;
    s.app.restart.when = RestartPolicy::When::kAlways;
  });
}

TEST(Cancel, EndsTheApplicationForGoodWhereverItIs) {
  const auto by_cancel = [](Snapshot& s) { SetCause(s.status, {Reason::kCancelled, ""}); };
  const auto never = [](Snapshot& s) { s.app.restart.when = RestartPolicy::When::kNever; };
  Check({
      {"a driver may exist", Cancelled({kSubmitted}), "find"},
      {"before the launch", Cancelled({kSubmitted}).Released(), "Failed"},
      {"suspended", Cancelled({kSubmitted}).Released().And([](Snapshot& s) { s.app.suspended = true; }), "Failed"},
      {"running", Cancelled({kRunningHealthy}).Pod(observers::Running()), "Failed"},
      {"finished first", Cancelled({kRunningHealthy}).Pod(observers::Finished(0)), "Succeeded"},
      {"between attempts", Cancelled({kFailed}).Pod(observers::Finished(1)), "Failed"},
      {"a final outcome stands", Cancelled({kSucceeded}).Released().And(never), "ResourceReleased"},
      {"stops the driver", Cancelled({kFailed}).Pod(observers::Running()).And(by_cancel), "delete-pod"},
      {"no restart", Cancelled({kFailed}).Released().And(by_cancel), "ResourceReleased"},
      {"no rerun at an edit", Cancelled({kFailed, kResourceReleased}).And([](Snapshot& s) {
         s.app.on_edit = OnEdit::kRerun;
         s.status.spec_digest = "a";
         s.app.spec_digest = "b";
       }),
       "wait inf"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
