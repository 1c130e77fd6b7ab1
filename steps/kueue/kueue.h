// Kueue as a gate before the pods of an application or a cluster. The operator makes a Workload that describes the
// pods, creates them once Kueue has admitted it, and gives the quota back when they are gone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "steps/refusal.h"
#include "steps/status.h"

namespace spark_operator::steps::kueue {

// What the labels of a resource, or of its Workload, ask for. Without a queue, Kueue is not asked.
struct Labels {
  std::string queue;
  std::string priority_class;

  bool operator==(const Labels&) const = default;
};

struct Workload {
  std::string name;
  Labels labels;
  bool has_own_priority_class = false;  // A WorkloadPriorityClass, which can change even after admission.
  int64_t pods = 0;

  bool active = true;
  bool quota_reserved = false;
  bool admitted = false;
  bool pods_ready = false;
  bool finished = false;
  std::string pending;                  // Kueue's words for why it is not admitted. May be empty.
  std::optional<std::string> eviction;  // The same for why it was evicted.
  absl::Time requeue_at = absl::InfinitePast();
};

struct Snapshot {
  Labels wanted;                   // Empty if Kueue is turned off.
  std::optional<Cause> unwatched;  // Why the cache cannot tell whether there is a Workload.
  std::optional<Workload> workload;
  bool is_of_earlier_attempt = false;
  bool is_outdated = false;          // The spec asks for other pods than the Workload describes.
  std::optional<Cause> unsupported;  // Why no Workload can describe the pods.
  // Until when pods that have ended their run still take up room, if there are any.
  absl::Time pods_linger_until = absl::InfinitePast();

  // What the requests so far have shown.
  std::optional<Refusal> refusal;  // Of the last, while its pause lasts.
  bool has_placement = false;      // What the admission adds to the pods is known.
  std::optional<Cause> conflict;   // Between that and the pods' own settings.
};

enum class Request {
  kCreate,
  kFollowLabels,
  kReadPlacement,
  kMarkPodsReady,
  kMarkSucceeded,
  kMarkFailed,
  kDelete,
};

std::string_view NameOf(Request request);

struct Pass {};
struct Hold {
  Cause cause;
  absl::Time until = absl::InfiniteFuture();
};
// The pods can never be admitted as they are.
struct Reject {
  Cause cause;
};
using Verdict = std::variant<Pass, Hold, Reject, Request>;

// Before the pods are created.
Verdict Admit(const Snapshot& in, absl::Time now);

// While the pods exist: why Kueue wants them stopped, or else what the Workload lacks.
std::optional<Cause> Eviction(const Snapshot& in);
std::optional<Request> Upkeep(const Snapshot& in, int64_t ready_pods);

// Gives the quota back once no pod takes up room. `how` is kDelete, or a mark that keeps the Workload.
Verdict Release(const Snapshot& in, absl::Time now, Request how = Request::kDelete);
// The same after an eviction, which first waits for as long as Kueue asks.
Verdict Requeue(const Snapshot& in, absl::Time now);

// The wait for `pods_linger_until`.
Hold AwaitPods(absl::Time until);

}  // namespace spark_operator::steps::kueue
