#include "steps/usage/lifetime.h"

#include <gtest/gtest.h>

namespace spark_operator::steps {
namespace {

absl::Time Millis(int64_t millis) { return absl::FromUnixMillis(millis); }
Stamp StampAt(int64_t millis) { return {absl::FromUnixSeconds(millis / 1000)}; }

TEST(Lifetime, AChangeThatIsSeenAtOnceKeepsItsFractionOfASecond) {
  const Lifetime pending = LifetimeOf(std::nullopt, std::nullopt, nullptr, Millis(500));
  EXPECT_FALSE(pending.was_bound());
  const Lifetime running = LifetimeOf(StampAt(1900), std::nullopt, &pending, Millis(1900));
  EXPECT_EQ(running, Lifetime{.bound = Millis(1900)});
  const Lifetime ended = LifetimeOf(StampAt(1900), StampAt(11'100), &running, Millis(11'100));
  EXPECT_EQ(ended, (Lifetime{Millis(1900), Millis(11'100)}));
  EXPECT_EQ(LifetimeOf(StampAt(1900), StampAt(40'000), &ended, Millis(40'000)), ended) << "deleted later";
}

TEST(Lifetime, AChangeThatIsSeenLateLiesInTheMiddleOfItsSecond) {
  const Lifetime pending;
  for (const Lifetime* earlier : {&pending, static_cast<const Lifetime*>(nullptr)}) {
    EXPECT_EQ(LifetimeOf(StampAt(1900), StampAt(11'100), earlier, Millis(60'000)),
              (Lifetime{Millis(1500), Millis(11'500)}));
  }
  EXPECT_EQ(LifetimeOf(StampAt(1000), std::nullopt, nullptr, Millis(1200)).bound, Millis(1100)) << "not after now";
  EXPECT_EQ(LifetimeOf(StampAt(9000), std::nullopt, nullptr, Millis(0)).bound, Millis(9000)) << "our clock is behind";
}

TEST(Lifetime, HasNoBiasWhereOnlyTheEndWasSeen) {
  absl::Duration sum;
  for (int64_t bound = 5; bound < 1000; bound += 10) {
    const Lifetime listed = LifetimeOf(StampAt(bound), std::nullopt, nullptr, Millis(5000));
    const Lifetime ended = LifetimeOf(StampAt(bound), StampAt(bound + 10'000), &listed, Millis(bound + 10'000));
    sum += ended.ended - ended.bound;
  }
  EXPECT_EQ(sum / 100, absl::Seconds(10));
}

TEST(Lifetime, APodThatDoesNotSayWhenChangedAsItWasSeen) {
  const Lifetime pending;
  const Stamp created = {Millis(1000), false};
  EXPECT_EQ(LifetimeOf(created, std::nullopt, &pending, Millis(30'000)).bound, Millis(30'000));
  EXPECT_EQ(LifetimeOf(created, std::nullopt, nullptr, Millis(30'000)).bound, Millis(1500));
}

}  // namespace
}  // namespace spark_operator::steps
