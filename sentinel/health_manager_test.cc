#include "sentinel/health_manager.h"

#include <gmock/gmock.h>

#include "absl/strings/str_split.h"

namespace spark_operator::sentinel {
namespace {

using absl::Seconds;
constexpr absl::Time kStart = absl::UnixEpoch();

// Plays a story about one sentinel, with a touch each minute. True if the operator is healthy at its end.
bool IsHealthyAfter(std::string_view story) {
  HealthManager manager;
  absl::Time now = kStart;
  Revision stored = {"first", 1};
  manager.Reconciled("ns/s", stored, now);
  for (const std::string_view word : absl::StrSplit(story, ' ')) {
    if (word == "touch" || word == "refused" || word == "overtaken") {
      EXPECT_EQ(manager.TakeDue(now += Seconds(60)), "ns/s");
      stored.generation += word != "refused";
      if (word == "overtaken") manager.Reconciled("ns/s", stored, now);
      word == "refused" ? manager.TouchFailed("ns/s") : manager.Touched("ns/s", stored);
    }
    if (word == "answer") manager.Reconciled("ns/s", stored, now);
    if (word == "old-answer") manager.Reconciled("ns/s", {stored.uid, 1}, now);
    if (word == "recreate") stored = {"second", 1};
    if (word == "forget") manager.Forget("ns/s");
  }
  EXPECT_EQ(manager.missed(), manager.Health().ok() ? 0 : 1);
  return manager.Health().ok();
}

TEST(HealthManager, FailsOnlyWhereARestartCouldHelp) {
  for (const char* story :
       {"touch", "touch answer touch answer touch", "overtaken overtaken touch", "touch refused", "touch refused touch",
        "touch touch answer", "touch touch refused", "touch touch forget", "touch recreate answer touch"}) {
    EXPECT_TRUE(IsHealthyAfter(story)) << story;
  }
  for (const char* story : {"touch touch", "touch answer touch touch", "touch old-answer touch", "touch touch touch",
                            "touch touch old-answer", "recreate touch touch", "refused touch touch"}) {
    EXPECT_FALSE(IsHealthyAfter(story)) << story;
  }
}

TEST(HealthManager, TouchesEachSentinelAtOnceAndThenOncePerDelay) {
  HealthManager manager;
  EXPECT_EQ(manager.NextDue(), absl::InfiniteFuture());
  manager.Reconciled("a", {"a", 1}, kStart);
  manager.Reconciled("b", {"b", 1}, kStart);
  EXPECT_EQ(manager.TakeDue(kStart), "a");
  EXPECT_EQ(manager.TakeDue(kStart + Seconds(1)), "b");
  EXPECT_EQ(manager.TakeDue(kStart + Seconds(59)), std::nullopt);
  manager.set_delay(Seconds(5));
  EXPECT_EQ(manager.NextDue(), kStart + Seconds(5));
}

TEST(HealthManager, TimesEachTouchOnceAndNamesTheSentinel) {
  HealthManager manager;
  EXPECT_EQ(manager.Reconciled("ns/s", {"u", 1}, kStart), std::nullopt);
  manager.Touched(*manager.TakeDue(kStart), {"u", 2});
  EXPECT_EQ(manager.Reconciled("ns/s", {"u", 2}, kStart + Seconds(3)), Seconds(3));
  EXPECT_EQ(manager.Reconciled("ns/s", {"u", 3}, kStart + Seconds(9)), std::nullopt);
  manager.Touched("ns/s", {"u", 4});
  manager.Touched("ns/s", {"u", 5});
  EXPECT_THAT(manager.Health().message(), testing::HasSubstr("sentinel ns/s"));
}

}  // namespace
}  // namespace spark_operator::sentinel
