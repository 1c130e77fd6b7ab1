#include "steps/queue/queue.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace spark_operator::steps {
namespace {

constexpr absl::Time kNow = absl::FromUnixSeconds(1'000'000);

// For each entry: "go", "never", its position, or "-".
std::string Standings(const QueueLimits& limits, const std::vector<QueueEntry>& entries, absl::Time now = kNow) {
  std::vector<const QueueEntry*> pointers;
  pointers.reserve(entries.size());
  for (const QueueEntry& entry : entries) pointers.push_back(&entry);
  return absl::StrJoin(PlanQueue(limits, pointers, now).standings, " ", [](std::string* out, const Standing& standing) {
    *out += standing.kind == Standing::Kind::kAdmitted    ? "go"
            : standing.kind == Standing::Kind::kNeverFits ? "never"
            : standing.position > 0                       ? absl::StrCat(standing.position)
                                                          : "-";
  });
}

const QueueEntry kHolder = {.holds_room = true, .demand = {1000, 1024}};

TEST(Queue, OrdersByPriorityAndThenByAge) {
  const std::vector<QueueEntry> entries = {{.created = kNow, .arrival = 10, .name = "a"},
                                           {.created = kNow, .arrival = 9, .name = "b"},
                                           {.created = kNow - absl::Seconds(1), .arrival = 99},
                                           {.priority = 1, .created = kNow + absl::Seconds(9)},
                                           {.priority = -1},
                                           {.due = absl::InfiniteFuture()},
                                           kHolder};
  EXPECT_EQ(Standings({.applications = 1}, entries), "4 3 2 1 5 - -");
  EXPECT_EQ(Standings({.applications = 2}, entries), "3 2 1 go 4 - -");
}

TEST(Queue, LetsNobodyOvertakeButPassesOverWhatCanNeverFit) {
  const std::vector<QueueEntry> entries = {
      kHolder, {.name = "a", .demand = {5000, 1}}, {.name = "b", .demand = {3500, 1}}, {.name = "c", .demand = {1, 1}}};
  EXPECT_EQ(Standings({.millicores = 4000}, entries), "- never 1 2");
  EXPECT_EQ(Standings({.millicores = 4500}, entries), "- never go 1");
  EXPECT_EQ(Standings({.mebibytes = 1024}, entries), "- 1 2 3");
}

TEST(Queue, LaunchesOneAtATimeUnlessThatOneIsStuck) {
  std::vector<QueueEntry> entries = {{.name = "a", .admitted_at = kNow}, {.name = "b"}};
  EXPECT_EQ(Standings({.applications = 2}, entries), "go 1");
  EXPECT_EQ(Standings({.applications = 2}, entries, kNow + absl::Seconds(5)), "go go");
  entries[0].launch_was_refused = true;
  EXPECT_EQ(Standings({.applications = 2}, entries), "go go");
  EXPECT_EQ(Standings({.applications = 1}, entries), "go 1");
}

TEST(Queue, KeepsRoomForALaunchThatAnEarlierProcessMayHaveBegun) {
  EXPECT_EQ(Standings({.applications = 1}, {{.priority = 9}, {.was_admitted = true}}), "1 go");
}

TEST(Queue, KeepsAnAdmissionOnlyForTheSizeThatItWasFor) {
  const QueueEntry admitted = {.demand = {1000, 1024}, .admitted_at = kNow};
  EXPECT_EQ(KeepAdmission(admitted, {.demand = {500, 1024}}).admitted_at, kNow);
  EXPECT_EQ(KeepAdmission(admitted, {.demand = {500, 2048}}).admitted_at, std::nullopt);
  EXPECT_EQ(KeepAdmission(admitted, {.is_suspended = true}).admitted_at, std::nullopt);
}

TEST(Queue, DelaysOnlyAChangeOfPosition) {
  using enum Standing::Kind;
  EXPECT_EQ(StandingDue({kWaiting, 11}, kNow, {kWaiting, 10}), kNow + absl::Seconds(5));
  EXPECT_EQ(StandingDue({kWaiting, 11}, kNow, {kAdmitted}), absl::InfinitePast());
  EXPECT_EQ(StandingDue({kWaiting, 11}, kNow, {kWaiting, 11}), absl::InfiniteFuture());
}

}  // namespace
}  // namespace spark_operator::steps
