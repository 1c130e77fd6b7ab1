// Leader election over one Lease, which is either renewed or owned by the leader's pod.
#pragma once

#include <functional>
#include <string>

#include "operator/kube/client.h"
#include "operator/kube/election/lease.h"

namespace spark_operator::kube {

struct ElectionOptions {
  bool for_life = false;
  std::string ns;
  std::string lease_name;
  std::string pod_name;  // Outside a pod, any name for this host.
  absl::Duration lease_duration;
  absl::Duration renew_deadline;
  absl::Duration retry_period;
  std::string missing_pod_advice;  // Ends the error for a Lease held for life, if `pod_name` is no pod.
};

class Elector {
 public:
  // `client` must have connections and a rate limit that nothing else uses.
  Elector(const Executor& executor, Client* client, ElectionOptions options);

  // Acquires the Lease, calls `on_lead`, and keeps renewing. After `on_failure` the process must exit: it has lost
  // the Lease, or can never acquire it.
  void Start(std::function<void()> on_lead, std::function<void(absl::Status)> on_failure);

  // Ask just before each write is sent: a process that was frozen wakes with its timers yet to fire.
  bool MayWrite() const;

  // Releases the Lease, unless it is held for life. Call it once the work has stopped.
  Task<void> Resign();

 private:
  Task<void> Run();
  Task<void> EnforceDeadline();
  // Returns whether the Lease is ours.
  Task<absl::StatusOr<bool>> TryAcquireOrRenew();
  Task<absl::StatusOr<bool>> HasOwnerGone(Lease lease);
  Task<absl::Status> FindOwnPod();
  Task<absl::Status> ReadCurrent();
  Task<absl::Status> Write(Lease lease, Json fields);
  void Fail(absl::Status why);
  std::string path() const { return kLeases.Path(options_.ns, options_.lease_name); }

  const Executor executor_;
  Client* const client_;
  const ElectionOptions options_;
  const std::string identity_;
  std::function<void()> on_lead_;
  std::function<void(absl::Status)> on_failure_;
  ObjectMeta own_pod_;
  LeaseObserver observer_;
  absl::Time write_until_ = absl::InfinitePast();
  bool leading_ = false;
  bool ended_ = false;
};

}  // namespace spark_operator::kube
