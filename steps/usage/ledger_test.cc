#include "steps/usage/ledger.h"

#include <gtest/gtest.h>

namespace spark_operator::steps {
namespace {

using Pods = std::vector<MeteredPod>;
constexpr double kNever = INFINITY;

absl::Time Second(double seconds) { return absl::UnixEpoch() + absl::Seconds(seconds); }

// One core and 2 GiB.
MeteredPod DriverPod(double bound, double ended = kNever, uint64_t id = 0) {
  return {id, false, {1000, 2048}, {Second(bound), Second(ended)}};
}

// Two cores and half a GiB.
MeteredPod ExecutorPod(uint64_t id, double bound, double ended = kNever) {
  return {id, true, {2000, 512}, {Second(bound), Second(ended)}};
}

Ledger LedgerFrom(const StoredUsage& stored = {}, double watched_since = 0) {
  Ledger ledger(Second(watched_since));
  ledger.Follow(stored);
  return ledger;
}

// As the controller does it.
Usage Write(Ledger& ledger, const Usage& stored, const Pods& present, double now, const Prices& prices = {}) {
  ledger.Follow({stored, true});
  ledger.NoteWrite(Second(now));
  return ledger.Count(stored, present, prices, Second(now));
}

TEST(Ledger, CountsRequestsFromTheBindingToTheEnd) {
  Ledger ledger = LedgerFrom();
  ledger.Retire(ExecutorPod(1, 2, 6), Second(50));
  ledger.Retire(ExecutorPod(2, 6), Second(8));
  const Pods present = {DriverPod(1), ExecutorPod(3, 7, 9), ExecutorPod(4, kNever), ExecutorPod(5, kNever, 9)};
  EXPECT_EQ(Write(ledger, {}, present, 11),
            (Usage{.total = {26, 24}, .executors = {16, 4}, .most_executors = 2, .counted_until = Second(11)}));
}

TEST(Ledger, CountsTheSameWhicheverOfItsWritesLanded) {
  const Pods present = {DriverPod(0)};
  for (const bool landed : {true, false}) {
    Ledger ledger = LedgerFrom();
    ledger.Retire(ExecutorPod(1, 0, 5), Second(5));
    const Usage first = Write(ledger, {}, present, 10);
    EXPECT_EQ(Write(ledger, landed ? first : Usage(), present, 20).total.core_seconds, 30);
  }
}

TEST(Ledger, PutsRightWhatItHearsOfLateButNeverFalls) {
  Ledger ledger = LedgerFrom();
  const Usage first = Write(ledger, {}, {DriverPod(0), ExecutorPod(1, 0)}, 10);
  const Pods present = {DriverPod(0), ExecutorPod(1, 0, 5), ExecutorPod(2, 9, 10)};
  const Usage second = Write(ledger, first, present, 11);
  EXPECT_EQ(second.total.core_seconds, 30);
  EXPECT_EQ(Write(ledger, second, present, 100).total.core_seconds, 112);
}

TEST(Ledger, ASuccessorGoesOnFromWhatIsStored) {
  Ledger dead = LedgerFrom();
  dead.Retire(ExecutorPod(1, 0, 5), Second(5));
  const Usage stored = Write(dead, {}, {DriverPod(0), ExecutorPod(2, 0), ExecutorPod(3, 0, 8)}, 10);
  EXPECT_FALSE(stored.has_gap);
  Ledger successor = LedgerFrom({stored, true}, 50);
  const Usage usage = Write(successor, stored, {DriverPod(0), ExecutorPod(2, 0, 20), ExecutorPod(3, 0, 8)}, 60);
  EXPECT_EQ(usage.total.core_seconds, 60 + 2 * (5 + 20 + 8));
  EXPECT_EQ(usage.most_executors, 3);
  EXPECT_TRUE(usage.has_gap);
  EXPECT_EQ(successor.TakeIncrease(usage).reserved.core_seconds, 50 + 2 * 10);
  EXPECT_EQ(successor.TakeIncrease(usage), UsageIncrease());
  EXPECT_EQ(successor.TakeIncrease(stored), UsageIncrease());
}

TEST(Ledger, AStandbyFollowsTheLeaderAndLeavesNoGap) {
  Ledger standby = LedgerFrom({}, 5);
  standby.Retire(ExecutorPod(1, 0, 8), Second(8));
  standby.Retire(ExecutorPod(2, 12, 15), Second(15));
  const Usage leaders = {.total = {26, 24}, .executors = {16, 4}, .counted_until = Second(10)};
  const Usage usage = Write(standby, leaders, {DriverPod(0)}, 20);
  EXPECT_EQ(usage.total.core_seconds, 20 + 2 * (8 + 3));
  EXPECT_FALSE(usage.has_gap);
  EXPECT_EQ(standby.TakeIncrease(usage).reserved.core_seconds, 10 + 2 * 3);
}

TEST(Ledger, HasAGapOnlyIfADriverMayHaveRunUnwatched) {
  const Usage counted = {.counted_until = Second(10)};
  const struct {
    const char* name;
    StoredUsage stored;
    Pods present;
    bool has_gap;
  } cases[] = {
      {"it ran on", {counted, true}, {DriverPod(0)}, true},
      {"it ended just after the write", {counted, true}, {DriverPod(0, 10.2)}, true},
      {"it is gone", {counted, true}, {}, true},
      {"it is adopted", {{}, true}, {DriverPod(0)}, true},
      {"its launch was not stored", {counted, false, true}, {DriverPod(11)}, true},
      {"earlier attempts were not counted", {{}, false, true}, {}, true},
      {"it waited for a node", {counted, true}, {DriverPod(55)}, false},
      {"its end was counted", {counted, false, true}, {DriverPod(0, 10.5)}, false},
      {"between attempts", {counted, false, true}, {}, false},
  };
  for (const auto& each : cases) {
    const Usage usage = LedgerFrom(each.stored, 50).Count(each.stored.usage, each.present, {}, Second(60));
    EXPECT_EQ(usage.has_gap, each.has_gap) << each.name;
  }
  Ledger ledger = LedgerFrom();
  ledger.NoteOutage(Second(30));
  EXPECT_TRUE(Write(ledger, {}, {DriverPod(1)}, 40).has_gap);
}

TEST(Ledger, CountsAPodThatIsAboutToEndInFullAndOnce) {
  const Pods present = {DriverPod(0, 11)};
  Ledger ledger = LedgerFrom();
  EXPECT_EQ(Write(ledger, {}, present, 9).total.core_seconds, 9);
  const Usage last = Write(ledger, {}, present, 10);
  EXPECT_EQ(last.total.core_seconds, 11);
  const Usage later = LedgerFrom({last}, 50).Count(last, present, {}, Second(60));
  EXPECT_EQ(later.total, last.total);
  EXPECT_FALSE(later.has_gap);
}

TEST(Ledger, APodThatComesBackCountsOnce) {
  Ledger ledger = LedgerFrom();
  ledger.Retire(ExecutorPod(1, 0), Second(5));
  EXPECT_EQ(Write(ledger, {}, {ExecutorPod(1, 0)}, 6).total.core_seconds, 12);
  ledger.Retire(ExecutorPod(1, 0), Second(7));
  const Usage usage = Write(ledger, {}, {}, 10);
  EXPECT_EQ(usage.total.core_seconds, 14);
  EXPECT_EQ(usage.most_executors, 1);
}

TEST(Ledger, LosesNothingByCompacting) {
  Ledger ledger = LedgerFrom();
  ledger.Retire(DriverPod(0), Second(1));
  int compactions = 0;
  // Each lives for three seconds, and one starts every second.
  for (int id = 1; id <= 10'000; ++id) {
    ledger.Retire(ExecutorPod(id, id, id + 3), Second(id + 3));
    if (!ledger.IsFull()) continue;
    ledger.Compact(Pods{ExecutorPod(id + 1, id + 1), ExecutorPod(id + 2, id + 2)});
    ASSERT_FALSE(ledger.IsFull());
    ++compactions;
  }
  ledger.Retire(DriverPod(0), Second(20'000));
  const Usage usage = Write(ledger, {}, {}, 20'000);
  EXPECT_GT(compactions, 100);
  EXPECT_EQ(usage.executors, (Reservation{60'000, 15'000}));
  EXPECT_EQ(usage.total.core_seconds, 80'000);
  EXPECT_EQ(usage.most_executors, 3);
}

TEST(Ledger, RoundsWithoutDrift) {
  Ledger ledger = LedgerFrom();
  const Pods present = {{.requests = {1, 1}, .lifetime = {Second(0)}}};
  Usage usage;
  for (int tenths = 1; tenths <= 10'000; ++tenths) usage = Write(ledger, usage, present, tenths / 10.0, {0.04, 0});
  EXPECT_EQ(usage.total, (Reservation{1, 0.977}));
  EXPECT_EQ(usage.cost, 0.0000111111);
}

TEST(Ledger, APriceAppliesFromItsChange) {
  Ledger ledger = LedgerFrom();
  const Pods present = {DriverPod(0)};
  const Prices first = {0.5, 0.25};
  Usage usage = Write(ledger, {}, present, 3600, first);
  EXPECT_EQ(usage.cost, 1);
  ledger.Settle(present, first, Second(7200));
  usage = Write(ledger, usage, present, 10'800, {.core_hour = 10});
  EXPECT_EQ(usage.cost, 12);
  EXPECT_EQ(ledger.TakeIncrease(usage).cost, 12);
  Ledger without_prices = LedgerFrom({usage});
  EXPECT_EQ(Write(without_prices, usage, present, 14'400).cost, 12);
  Ledger cheaper = LedgerFrom({usage});
  EXPECT_EQ(Write(cheaper, usage, present, 14'400, {.gib_hour = 0.125}).cost, 12.25);
}

TEST(Ledger, GivesNoCostToWhatEndedBeforeThereWerePrices) {
  const Usage stored = {.total = {10, 20}, .counted_until = Second(11), .measured = observers::Measurement()};
  Ledger ledger = LedgerFrom({stored});
  const Usage usage = Write(ledger, stored, {DriverPod(0, 10)}, 100, {1, 1});
  EXPECT_EQ(usage.cost, std::nullopt);
  EXPECT_EQ(usage.measured, stored.measured);
}

}  // namespace
}  // namespace spark_operator::steps
