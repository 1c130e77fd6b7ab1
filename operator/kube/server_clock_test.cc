#include "operator/kube/server_clock.h"

#include <gtest/gtest.h>

namespace spark_operator::kube {
namespace {

class ServerClockTest : public testing::Test, public SimulatedHost {
 protected:
  static constexpr absl::Time kNoon = absl::FromUnixSeconds(1'767'268'800);
  static constexpr std::string_view kNoonAsDate = "Thu, 01 Jan 2026 12:00:00 GMT";

  ServerClockTest() { simulated_host = this; }
  ~ServerClockTest() override { simulated_host = nullptr; }

  absl::Time Steady() override { return steady_; }
  absl::Time Wall() override { return wall_; }
  uint64_t Random() override { return 0; }
  void SetAlarm(absl::Duration, std::function<void()>) override {}

  absl::Time steady_ = absl::FromUnixSeconds(50);
  absl::Time wall_ = kNoon + absl::Milliseconds(300);
};

TEST_F(ServerClockTest, KeepsTheFractionOfAMachineThatAgreesAndIgnoresItsSteps) {
  ServerClock clock;
  clock.Observe(kNoonAsDate, steady_);
  wall_ += absl::Hours(1);
  steady_ += absl::Seconds(2);
  EXPECT_EQ(clock.Now(), kNoon + absl::Milliseconds(2300));
}

TEST_F(ServerClockTest, MovesNoFurtherThanAReplyProves) {
  wall_ = kNoon - absl::Minutes(6);
  ServerClock behind;
  wall_ = kNoon + absl::Minutes(6);
  ServerClock ahead;
  for (ServerClock* clock : {&behind, &ahead}) clock->Observe(kNoonAsDate, steady_ - absl::Seconds(2));
  EXPECT_EQ(behind.Now(), kNoon);
  EXPECT_EQ(ahead.Now(), kNoon + absl::Seconds(3));
}

TEST_F(ServerClockTest, RunsOnWithoutAReadableDate) {
  ServerClock clock;
  for (const char* date : {"", "soon"}) clock.Observe(date, steady_);
  EXPECT_EQ(clock.Now(), wall_);
}

}  // namespace
}  // namespace spark_operator::kube
