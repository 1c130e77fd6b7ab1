#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using NodeState = observers::Node::State;

// A running driver on node n, which the node controller has just marked.
Given OnSilentNode(std::initializer_list<State> states = {State::kRunningHealthy}) {
  return Given(states).Pod(observers::Running()).And([](Snapshot& s) {
    s.driver->pod.node = "n";
    s.driver->pod.marked_not_ready = s.now;
  });
}

Given JustRead(const Given& given, NodeState state) {
  return given.And([&](Snapshot& s) { s.node = {"n", {state}, s.now}; });
}

TEST(LostNodeStep, SaysSoAndForcesOnlyWhereAsked) {
  const Given impatient = OnSilentNode().And([](Snapshot& s) { s.app.retry.lost_node = absl::Seconds(20); });
  Check({
      {"the Node is asked first", OnSilentNode(), "read-node"},
      {"it is well", JustRead(OnSilentNode(), NodeState::kReady), "wait 30s"},
      {"it is lost", JustRead(OnSilentNode().After(9999), NodeState::kNotReady), "wait 30s for NodeLost"},
      {"it cannot be read", JustRead(OnSilentNode(), NodeState::kUnreadable), "wait 30s for NodeLost"},
      {"within the limit", JustRead(impatient, NodeState::kNotReady), "wait 20s for NodeLost"},
      {"it may have come back", JustRead(impatient, NodeState::kNotReady).After(20), "read-node"},
      {"it has not", JustRead(impatient.After(20), NodeState::kNotReady), "force-delete"},
      {"it has", JustRead(impatient.After(20), NodeState::kReady), "wait 30s"},
  });
}

TEST(LostNodeStep, AnOverdueDeletionIsNoProofByItself) {
  const Given deleted = OnSilentNode().And([](Snapshot& s) {
    s.driver->pod.marked_not_ready.reset();
    s.driver->pod.deletion = {s.now, false, s.now + absl::Seconds(30)};
  });
  Check({
      {"within its grace", deleted, "wait 45s for DriverTerminating"},
      {"a slow kubelet", JustRead(deleted.After(45), NodeState::kReady), "wait 30s for DriverTerminating"},
      {"no way to tell", JustRead(deleted.After(45), NodeState::kUnreadable), "wait 30s for DriverTerminating"},
      {"a lost node", JustRead(deleted.After(45), NodeState::kNotReady), "wait 30s for NodeLost"},
  });
}

TEST(LostNodeStep, KeepsTheUsualForcingFromPuttingTwoDriversSideBySide) {
  const auto stuck = [](State state) {
    const Given given = OnSilentNode({state}).And([](Snapshot& s) { s.driver->pod.deletion = {s.now}; });
    return JustRead(given.After(300), NodeState::kNotReady);
  };
  Check({
      {"another attempt follows", stuck(State::kSuperseded), "wait 30s for NodeLost"},
      {"none does", stuck(State::kDriverReadyTimedOut), "force-delete"},
      {"the application is deleted", stuck(State::kSuperseded).Deleting(), "force-delete"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
