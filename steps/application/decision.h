// What steps return. Effects are data here, and the controller performs them.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "steps/application/requests.h"
#include "steps/status.h"

namespace spark_operator::steps {

// Go on to the next step.
struct Proceed {};

struct MoveTo {
  State state;
  Cause cause;
  bool attach_driver_status = false;
  std::optional<int> exit_code;
  std::string warnings;
  observers::FullHeap full_heap = observers::FullHeap::kNone;
};

// Store that the queue has admitted the attempt, and decide again.
struct Admit {
  Cause cause;
};

// Store this as the attempt's sizing, and decide again.
struct StoreSizing {
  Sizing sizing;
};

struct Restart {
  Attempt next;
  Cause cause;
  State first = State::kScheduledToRestart;
};

// Nothing more to do until something changes or the time comes. The cause replaces the one in status.
struct Wait {
  absl::Time until = absl::InfiniteFuture();
  std::optional<Cause> cause;
  Admission admission = Admission::kNone;
  int64_t position = 0;  // In the queue.
};

// The snapshot cannot be trusted yet. Status stays as it is.
struct Postpone {
  absl::Time until;
};

using StepResult = std::variant<Proceed, MoveTo, Restart, Admit, StoreSizing, Wait, Postpone, Request>;

// The controller records the status, and only then performs the request. It decides again unless `wake_at` is set.
struct Decision {
  Status status;
  std::optional<Request> request;
  std::optional<absl::Time> wake_at;
  // If the final status is refused, as for being too large for etcd, skip it, so that the deletion can finish.
  bool may_skip_refused_status = false;

  // Executors are left out of a status that precedes a request. Else a stream of them could put the request off for
  // good.
  bool records_executors() const { return !request || wake_at; }
};

}  // namespace spark_operator::steps
