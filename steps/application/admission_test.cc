#include "steps/application/admission.h"

#include "absl/strings/str_cat.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;
using observers::kNow;

// For each ticket: "go", "never", its position, or "-".
std::string Turns(const QueueLimits& limits, const std::vector<Ticket>& tickets, absl::Time now = kNow) {
  std::vector<const Ticket*> pointers;
  pointers.reserve(tickets.size());
  for (const Ticket& ticket : tickets) pointers.push_back(&ticket);
  return absl::StrJoin(PlanQueue(limits, pointers, now).turns, " ", [](std::string* out, const Turn& turn) {
    *out += turn.kind == Turn::Kind::kGo          ? "go"
            : turn.kind == Turn::Kind::kNeverFits ? "never"
            : turn.position > 0                   ? absl::StrCat(turn.position)
                                                  : "-";
  });
}

const Ticket kHolder = {.holds_room = true, .demand = {1000, 1024}};

TEST(Queue, OrdersByPriorityAndThenByAge) {
  const std::vector<Ticket> tickets = {{.created = kNow, .arrival = "10", .name = "a"},
                                       {.created = kNow, .arrival = "9", .name = "b"},
                                       {.created = kNow - absl::Seconds(1), .arrival = "99"},
                                       {.priority = 1, .created = kNow + absl::Seconds(9)},
                                       {.priority = -1},
                                       {.due = absl::InfiniteFuture()},
                                       kHolder};
  EXPECT_EQ(Turns({.applications = 1}, tickets), "4 3 2 1 5 - -");
  EXPECT_EQ(Turns({.applications = 2}, tickets), "3 2 1 go 4 - -");
}

TEST(Queue, LetsNobodyOvertakeButPassesOverWhatCanNeverFit) {
  const std::vector<Ticket> tickets = {
      kHolder, {.name = "a", .demand = {5000, 1}}, {.name = "b", .demand = {3500, 1}}, {.name = "c", .demand = {1, 1}}};
  EXPECT_EQ(Turns({.millicores = 4000}, tickets), "- never 1 2");
  EXPECT_EQ(Turns({.millicores = 4500}, tickets), "- never go 1");
  EXPECT_EQ(Turns({.mebibytes = 1024}, tickets), "- 1 2 3");
}

TEST(Queue, LaunchesOneAtATimeUnlessThatOneIsStuck) {
  std::vector<Ticket> tickets = {{.name = "a", .granted_at = kNow}, {.name = "b"}};
  EXPECT_EQ(Turns({.applications = 2}, tickets), "go 1");
  EXPECT_EQ(Turns({.applications = 2}, tickets, kNow + absl::Seconds(5)), "go go");
  tickets[0].was_refused = true;
  EXPECT_EQ(Turns({.applications = 2}, tickets), "go go");
  EXPECT_EQ(Turns({.applications = 1}, tickets), "go 1");
}

TEST(Queue, KeepsRoomForALaunchThatAnEarlierProcessMayHaveBegun) {
  EXPECT_EQ(Turns({.applications = 1}, {{.priority = 9}, {.had_its_turn = true}}), "1 go");
}

TEST(Queue, HoldsRoomUntilTheDriverIsGone) {
  const auto holds = [](const Given& in, bool has_driver) {
    return TicketFor(in.app, in.status, has_driver).value_or(Ticket()).holds_room;
  };
  EXPECT_FALSE(holds(Given({kSubmitted}), false));
  EXPECT_TRUE(holds(Given({kSubmitted}), true));
  EXPECT_TRUE(holds(Given({kRunningHealthy}), false));
  EXPECT_TRUE(holds(Given({kSucceeded}), false));
  EXPECT_FALSE(holds(Given({kSucceeded, kResourceReleased}), false));
  EXPECT_TRUE(holds(Given({kDriverReadyTimedOut, kTerminatedWithoutReleaseResources}), true));
  const Given pausing({kFailed, kScheduledToRestart});
  EXPECT_EQ(TicketFor(pausing.app, pausing.status, false)->due, kNow + absl::Seconds(30));
}

Given At(Turn turn, const Given& in = Given({kSubmitted})) {
  return in.And([&](Snapshot& s) {
    s.queue = QueuePlace{turn, {.applications = 5}};
    s.was_queued = true;
  });
}

Given Recorded(const Given& in) {
  return in.And([](Snapshot& s) { s.status = Decide(s).status; });
}

TEST(QueueStep, StoresItsTurnBeforeItLaunchesAndUsesUpNoTimeout) {
  const Turn go = {Turn::Kind::kGo};
  const Given waited = Recorded(At({.position = 3})).After(3600);
  const Given admitted = Recorded(At(go, waited));
  EXPECT_EQ(waited.status.waiting->position, 3);
  Check({
      {"waits", At({.position = 3}), "wait inf for Queued"},
      {"its last driver lingers", At({}), "wait inf for DriverTerminating"},
      {"never fits", At({Turn::Kind::kNeverFits}), "wait inf for ExceedsQueueLimit"},
      {"its turn", At(go, waited), "for Admitted"},
      {"stored", admitted, "launch for Admitted"},
      {"refused", admitted.Refused(), "wait 1s for Quota"},
      {"refused, on a schema that keeps no wait", admitted.Refused().And([](Snapshot& s) { s.status.waiting.reset(); }),
       "wait 1s for Quota"},
      {"the limit has gone", waited.And([](Snapshot& s) { s.queue.reset(); }), "launch for Queued"},
      {"its driver exists", waited.Pod(observers::Pending()), "DriverRequested wait 5m"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
