// What a Lease says, when it is free, and what to write into it. No I/O, and time is an argument.
#pragma once

#include <string>

#include "operator/kube/object.h"

namespace spark_operator::kube {

struct Lease {
  ObjectMeta meta;  // Without a uid if the Lease does not exist.
  std::string holder;
  std::string renewed;  // Only ever compared for change, since the holder's clock is not ours.
  absl::Duration duration;
  int64_t transitions = 0;
  // The pod that holds it for life, if one does.
  std::string owner_name;
  std::string owner_uid;

  bool exists() const { return !meta.uid.empty(); }
};

Lease ReadLease(const Json& object);

// A candidate's memory of the Lease. Deleting a Lease does not stop its holder, so one that vanishes is
// remembered, and counts as renewed at that moment.
class LeaseObserver {
 public:
  // `lease` is a default one if there was none. `now` must come from a steady clock.
  void Observe(const Lease& lease, absl::Time now);

  const Lease& lease() const { return lease_; }
  // When the Lease expires unless it is renewed. Never, while a pod owns the Lease.
  absl::Time FreeAt() const;

 private:
  Lease lease_;
  absl::Time changed_at_;
};

// Each gives the fields that change, for a merge patch or a new Lease. `wall_time` is for people to read.
Json Acquire(const Lease& before, const std::string& identity, absl::Duration duration, absl::Time wall_time);
Json AcquireForLife(const Lease& before, const ObjectMeta& pod, absl::Time wall_time);
Json Release(absl::Time wall_time);

}  // namespace spark_operator::kube
