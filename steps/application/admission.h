// A namespace's admission queue: who takes up room, who waits, and whose turn it is.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// What a driver and its initial executors request.
struct Demand {
  int64_t millicores = 0;
  int64_t mebibytes = 0;

  bool operator==(const Demand&) const = default;
};

struct QueueLimits {
  std::optional<int64_t> applications;
  std::optional<int64_t> millicores;
  std::optional<int64_t> mebibytes;

  bool measures() const { return millicores || mebibytes; }
  bool any() const { return applications || measures(); }
  bool operator==(const QueueLimits&) const = default;
};

// All of it but `granted_at` follows from what is stored, so a new process arrives at the same line.
struct Ticket {
  bool holds_room = false;
  absl::Time due;  // When it may launch. Never, while it is suspended.
  bool is_withdrawn = false;
  // An earlier process let it go, and may have a request for its driver under way. So it is first in line.
  bool had_its_turn = false;
  bool was_refused = false;  // Its launch is being retried, which keeps its room but holds nobody up.

  int64_t priority = 0;
  absl::Time created;
  std::string arrival;  // A number, which orders those of one second.
  std::string name;
  Demand demand;

  std::optional<absl::Time> granted_at;

  bool operator==(const Ticket&) const = default;
};

// The fields up to `priority`. Nothing if the application has no more business with the queue.
std::optional<Ticket> TicketFor(const Application& app, const Status& status, bool has_live_driver);

struct Turn {
  enum class Kind { kWait, kGo, kNeverFits };
  Kind kind = Kind::kWait;
  int64_t position = 0;  // From 1, for those in line.

  bool operator==(const Turn&) const = default;
};

struct QueuePlan {
  std::vector<Turn> turns;  // One for each ticket.
  absl::Time good_until = absl::InfiniteFuture();
};

// Nobody overtakes, so a large application is not starved by small ones. Launches go one at a time, so that drivers
// appear in the line's order.
QueuePlan PlanQueue(const QueueLimits& limits, std::span<const Ticket* const> tickets, absl::Time now);

// How long a position may be out of date. Writing each one at every start would take a quadratic number of writes.
absl::Duration PositionLag(int64_t position);

// What the steps are told of a namespace that has limits.
struct QueuePlace {
  Turn turn;
  QueueLimits limits;
  Demand demand;
};

// For status. The reason can be had back from the message, which is all that some schemas keep.
Cause QueueCause(const QueuePlace& place);
std::string_view QueueReasonOf(std::string_view message);

// Status shows that the queue has let this attempt go.
bool HadItsTurn(const Status& status);

}  // namespace spark_operator::steps
