#include "operator/kube/election/lease.h"

#include <nlohmann/json.hpp>

namespace spark_operator::kube {
namespace {

Json HeldBy(const std::string& identity, absl::Duration duration, absl::Time wall_time) {
  Json lease;
  lease["spec"]["holderIdentity"] = identity;
  lease["spec"]["leaseDurationSeconds"] = absl::ToInt64Seconds(duration);
  lease["spec"]["renewTime"] = FormatPreciseTimestamp(wall_time);
  return lease;
}

}  // namespace

Lease ReadLease(const Json& object) {
  const Json& spec = At(object, "spec");
  const Json& owner = OwnerOfKind(At(object, "metadata"), kPods.api_version, kPods.kind);
  return {.meta = ReadMeta(object),
          .holder = Text(At(spec, "holderIdentity")),
          .renewed = Text(At(spec, "renewTime")),
          .duration = absl::Seconds(Integer(At(spec, "leaseDurationSeconds")).value_or(0)),
          .transitions = Integer(At(spec, "leaseTransitions")).value_or(0),
          .owner_name = Text(At(owner, "name")),
          .owner_uid = Text(At(owner, "uid"))};
}

void LeaseObserver::Observe(const Lease& lease, absl::Time now) {
  if (!lease.exists()) {
    if (std::exchange(lease_.meta, {}).uid != lease.meta.uid) changed_at_ = now;
    return;
  }
  if (lease.holder != lease_.holder || lease.renewed != lease_.renewed) changed_at_ = now;
  lease_ = lease;
}

absl::Time LeaseObserver::FreeAt() const {
  if (!lease_.owner_uid.empty()) return lease_.exists() ? absl::InfiniteFuture() : absl::InfinitePast();
  return lease_.holder.empty() ? absl::InfinitePast() : changed_at_ + lease_.duration;
}

Json Acquire(const Lease& before, const std::string& identity, absl::Duration duration, absl::Time wall_time) {
  Json lease = HeldBy(identity, duration, wall_time);
  if (before.exists() && before.holder == identity) return lease;
  const bool changes_hands = before.holder != identity && (before.exists() || !before.holder.empty());
  lease["spec"]["acquireTime"] = FormatPreciseTimestamp(wall_time);
  lease["spec"]["leaseTransitions"] = before.transitions + (changes_hands ? 1 : 0);
  return lease;
}

Json AcquireForLife(const Lease& before, const ObjectMeta& pod, absl::Time wall_time) {
  // The longest that the field holds, so that no other client of the Lease ever finds it expired.
  Json lease = Acquire(before, pod.name, absl::Seconds(INT32_MAX), wall_time);
  Json owner = OwnerReference(kPods, pod);
  owner.erase("blockOwnerDeletion");  // Nothing needs it, and it takes rights to the pod's finalizers.
  lease["metadata"]["ownerReferences"].push_back(std::move(owner));
  return lease;
}

Json Release(absl::Time wall_time) { return HeldBy("", absl::Seconds(1), wall_time); }

}  // namespace spark_operator::kube
