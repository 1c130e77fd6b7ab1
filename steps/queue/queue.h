// A namespace's admission queue: which applications take up room, which wait, and which are admitted.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"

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

  bool limits_demand() const { return millicores || mebibytes; }
  bool any() const { return applications || limits_demand(); }
  bool operator==(const QueueLimits&) const = default;
};

// One attempt of one application. All but `admitted_at` follows from stored objects, so a new process arrives at the
// same order.
struct QueueEntry {
  bool holds_room = false;            // It has launched.
  absl::Time due;                     // When it may launch. Never, while it is suspended.
  bool pauses_after_refusal = false;  // Until `due`, and gives up its admission meanwhile.
  bool is_suspended = false;
  // Status says so. An earlier process may still have a request for the driver under way, so it is first in line.
  bool was_admitted = false;
  bool launch_was_refused = false;  // It keeps its room while the launch is retried, but holds up no other launch.

  int64_t priority = 0;
  absl::Time created;
  int64_t arrival = 0;  // Orders the applications that were created in one second.
  std::string name;
  Demand demand;

  std::optional<absl::Time> admitted_at;  // By this process.

  bool operator==(const QueueEntry&) const = default;
};

// `now` with the admission of `known`, an earlier entry for the same attempt, if that still holds.
QueueEntry KeepAdmission(const QueueEntry& known, QueueEntry now);

struct Standing {
  enum class Kind { kNotInLine, kWaiting, kAdmitted, kNeverFits };
  Kind kind = Kind::kNotInLine;
  int64_t position = 0;  // From 1, for those that wait.

  bool operator==(const Standing&) const = default;
};

struct QueuePlan {
  std::vector<Standing> standings;  // One for each entry.
  absl::Time good_until = absl::InfiniteFuture();
};

// Nobody overtakes, so small applications cannot starve a large one. Launches go one at a time, so that drivers
// appear in the queue's order.
QueuePlan PlanQueue(const QueueLimits& limits, std::span<const QueueEntry* const> entries, absl::Time now);

// When status should go from `shown` to `standing`. A change of position alone may wait, since writing every position
// at every launch would take a quadratic number of writes.
absl::Time StandingDue(const Standing& shown, absl::Time shown_at, const Standing& standing);

// What an application's steps are told in a namespace that has limits.
struct QueuePlace {
  Standing standing;
  QueueLimits limits;
  Demand demand;
};

}  // namespace spark_operator::steps
