#include "steps/events.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

using enum State;

class EventsTest : public testing::Test {
 protected:
  std::string Enter(std::initializer_list<State> states, const std::string& warnings = "") {
    const Status before = status_;
    for (const State state : states) Append(status_, state, absl::UnixEpoch(), {});
    SetWarnings(status_, warnings);
    return EventsSince(before);
  }
  std::string WaitFor(Reason::Code reason, const std::string& message = "") {
    const Status before = status_;
    SetWaiting(status_, Cause{reason, message}, absl::UnixEpoch());
    return EventsSince(before);
  }

 private:
  std::string EventsSince(const Status& before) const {
    std::string words;
    for (const Event& event : ApplicationEvents(before, status_)) {
      absl::StrAppend(&words, event.type == Event::Type::kWarning ? "!" : "+", event.reason,
                      event.delay > absl::ZeroDuration() ? " if it lasts" : "");
    }
    return words;
  }

  Status status_;
};

TEST_F(EventsTest, ASuccessHasTwo) {
  EXPECT_EQ(Enter({kSubmitted}), "");
  EXPECT_EQ(WaitFor(Reason::kSuspended), "");
  EXPECT_EQ(Enter({kDriverRequested}), "+DriverRequested");
  EXPECT_EQ(Enter({kDriverStarted, kDriverReady, kRunningWithPartialCapacity, kRunningHealthy}), "");
  EXPECT_EQ(Enter({kRunningWithBelowThresholdExecutors}), "!RunningWithBelowThresholdExecutors if it lasts");
  EXPECT_EQ(Enter({kSucceeded}), "+Succeeded");
  EXPECT_EQ(Enter({kResourceReleased}), "");
}

TEST_F(EventsTest, TroubleIsAWarningOnceForEachReason) {
  EXPECT_EQ(Enter({kDriverRequested}, "spec.a: unknown"), "!DriverRequested");
  EXPECT_EQ(WaitFor(Reason::kUnschedulable, "0/1 nodes"), "!Unschedulable");
  EXPECT_EQ(WaitFor(Reason::kUnschedulable, "0/2 nodes"), "");
  EXPECT_EQ(Enter({kDriverStartTimedOut}), "!DriverStartTimedOut");
  EXPECT_EQ(WaitFor(Reason::kDriverTerminating), "!DriverTerminating if it lasts");
}

}  // namespace
}  // namespace spark_operator::steps
