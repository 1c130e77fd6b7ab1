// Adds up what one application's pods have reserved.
//
// A count is a stored figure plus what the pods have reserved since that figure's time. The ledger keeps that starting
// point whatever it writes later. So it need not know which writes landed, no rounding adds up, and a pod whose start
// or end is heard of late is put right.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/queue/limits.h"
#include "steps/usage/lifetime.h"
#include "steps/usage/prices.h"
#include "steps/usage/usage.h"

namespace spark_operator::steps {

struct MeteredPod {
  uint64_t id = 0;  // A hash of its uid.
  bool is_executor = false;
  Demand requests;
  Lifetime lifetime;
};
using MeteredPods = std::span<const MeteredPod>;

// What a stored status says of the application's past.
struct StoredUsage {
  Usage usage;
  bool has_live_driver = false;
  bool has_ended_attempt = false;
};

// How much usage has grown.
struct UsageIncrease {
  Reservation reserved;
  std::optional<double> cost;

  bool operator==(const UsageIncrease&) const = default;
};

// Whether the pod had ended, or was about to, when `usage` was counted.
bool HasAllOf(const Usage& usage, const MeteredPod& pod);

// `present` is always the application's pods that exist. All but Retire and NoteOutage need a Follow before them.
class Ledger {
 public:
  // Every pod that has existed since `watched_since` is present or will be retired.
  explicit Ledger(absl::Time watched_since) : watched_since_(watched_since) {}

  // Starts from that figure if it is the first, or if another process has written it since.
  void Follow(const StoredUsage& stored);

  // Keeps a pod that is not present. One that has not ended counts until `now`. It may be retired again, or come back.
  void Retire(MeteredPod pod, absl::Time now);
  // The pods were not watched for a while before `now`.
  void NoteOutage(absl::Time now);
  // Once this is true, Compact turns the oldest retired pods into a sum.
  bool IsFull() const;
  void Compact(MeteredPods present);

  // What has been reserved up to now keeps these prices.
  void Settle(MeteredPods present, const Prices& prices, absl::Time now);

  // The usage up to `now`, rounded, with all of a pod that is about to end. It is nowhere below `stored`, and has its
  // measurement.
  Usage Count(const Usage& stored, MeteredPods present, const Prices& prices, absl::Time now) const;
  // From now on, a stored figure that counts until `time` or later is taken for this ledger's own.
  void NoteWrite(absl::Time time);

  // By how much `usage` exceeds the starting point and all that was given to this before.
  UsageIncrease TakeIncrease(const Usage& usage);

 private:
  std::vector<MeteredPod> WithRetired(MeteredPods present) const;
  void Add(const MeteredPod& pod, absl::Time now, Usage& usage) const;
  bool HasGap(MeteredPods pods) const;
  std::optional<double> CostOf(const Reservation& total, const Prices& prices) const;

  absl::Time watched_since_;
  absl::Time writes_since_ = absl::InfiniteFuture();
  bool has_started_ = false;

  // The starting point. Compacted pods are added to its amounts.
  Usage start_;
  bool started_with_live_driver_ = false;
  std::vector<MeteredPod> retired_;  // Oldest first.

  // The last total whose cost is settled, and that cost.
  Reservation priced_;
  std::optional<double> priced_cost_;

  Reservation taken_;
  double taken_cost_ = 0;
};

}  // namespace spark_operator::steps
