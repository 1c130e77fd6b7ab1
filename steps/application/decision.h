// What steps return. Effects are data here, and the controller performs them.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "steps/status.h"

namespace spark_operator::steps {

struct Action {
  enum class Kind {
    kAddFinalizer,
    kRemoveFinalizer,
    kDeleteApplication,
    kLaunch,      // Create the companions (ConfigMaps, Service, claims), and the pod last.
    kReadDriver,  // Ask the server, past the cache.
    kDeleteCompanions,
    kReleasePod,  // Take our finalizer off.
    kDeletePod,
    kForceDeletePod,
    kStopSidecars,  // End a pod's containers but keep the pod and its logs.
    kHoldPod,       // Put our finalizer on.
    // A failure of the first two goes into the snapshot, and holds nothing up.
    kCreateBudget,
    kWithdrawBudget,
    kDeleteBudget,
    kNoteSpec,  // Store the spec's digest as the adopted one.
    kDeletePodGroup,
    kReadEvents,  // Those of the driver pod.
  };
  Kind kind;
  std::string pod;  // Or the budget.

  bool operator==(const Action&) const = default;
};

// Go on to the next step.
struct Proceed {};

struct MoveTo {
  State state;
  Cause cause;
  bool attach_driver_status = false;
  std::optional<int> exit_code;
};

// Store what is being waited for, and decide again.
struct Announce {
  Cause cause;
};

struct Restart {
  Attempt next;
  Cause cause;
};

// Nothing more to do until something changes or the time comes. A cause appears in status.
struct Wait {
  absl::Time until = absl::InfiniteFuture();
  std::optional<Cause> cause;
  int64_t position = 0;  // In the queue.
};

using StepResult = std::variant<Proceed, MoveTo, Restart, Announce, Wait, Action>;

// Record the status, and only then perform the action. Decide again unless `wake_at` is set.
struct Decision {
  Status status;
  std::optional<Action> action;
  std::optional<absl::Time> wake_at;
};

}  // namespace spark_operator::steps
