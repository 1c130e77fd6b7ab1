#include "steps/events.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

using enum State;

class NoticesTest : public testing::Test {
 protected:
  std::string Enter(std::initializer_list<State> states, const std::string& message = "") {
    const Status before = status_;
    for (const State state : states) Append(status_, state, absl::UnixEpoch(), {"", message});
    return Told(before);
  }
  std::string WaitFor(std::string_view reason, const std::string& message = "") {
    const Status before = status_;
    SetWaiting(status_, Cause{std::string(reason), message}, absl::UnixEpoch());
    return Told(before);
  }

 private:
  std::string Told(const Status& before) const {
    std::string words;
    for (const Notice& notice : ApplicationNotices(before, status_)) {
      absl::StrAppend(&words, notice.is_warning ? "!" : "+", notice.cause.reason,
                      notice.patience > absl::ZeroDuration() ? " if it lasts" : "");
    }
    return words;
  }

  Status status_;
};

TEST_F(NoticesTest, ASuccessHasTwo) {
  EXPECT_EQ(Enter({kSubmitted}), "");
  EXPECT_EQ(WaitFor(kSuspended), "");
  EXPECT_EQ(Enter({kDriverRequested}), "+DriverRequested");
  EXPECT_EQ(Enter({kDriverStarted, kDriverReady, kRunningWithPartialCapacity, kRunningHealthy}), "");
  EXPECT_EQ(Enter({kRunningWithBelowThresholdExecutors}), "!RunningWithBelowThresholdExecutors if it lasts");
  EXPECT_EQ(Enter({kSucceeded}), "+Succeeded");
  EXPECT_EQ(Enter({kResourceReleased}), "");
}

TEST_F(NoticesTest, TroubleIsAWarningOnceForEachReason) {
  EXPECT_EQ(Enter({kDriverRequested}, WithWarnings("Created.", "spec.a: unknown")), "!DriverRequested");
  EXPECT_EQ(WaitFor("Unschedulable", "0/1 nodes"), "!Unschedulable");
  EXPECT_EQ(WaitFor("Unschedulable", "0/2 nodes"), "");
  EXPECT_EQ(Enter({kDriverStartTimedOut}), "!DriverStartTimedOut");
  EXPECT_EQ(WaitFor(kDriverTerminating), "!DriverTerminating if it lasts");
}

}  // namespace
}  // namespace spark_operator::steps
