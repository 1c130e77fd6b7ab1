#include "operator/kube/election/elector.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"

namespace spark_operator::kube {

Elector::Elector(const Executor& executor, Client* client, ElectionOptions options)
    : executor_(executor),
      client_(client),
      options_(std::move(options)),
      identity_(absl::StrCat(options_.pod_name, "_", absl::Hex(RandomBits()))) {}

void Elector::Start(std::function<void()> on_lead, std::function<void(absl::Status)> on_failure) {
  on_lead_ = std::move(on_lead);
  on_failure_ = std::move(on_failure);
  Spawn(executor_, Run());
}

bool Elector::MayWrite() const { return !ended_ && SteadyNow() < write_until_; }

Task<void> Elector::Run() {
  std::string reported_holder;
  while (!ended_) {
    // Count from before the request: other candidates start the Lease's duration only when they see the write.
    const absl::Time began = SteadyNow();
    const absl::StatusOr<bool> ours = co_await TryAcquireOrRenew();
    if (ended_) break;
    const std::string& holder = observer_.lease().holder;
    if (!ours.ok()) {
      const bool lost_race = IsConflict(ours.status()) || IsNameTaken(ours.status());
      Log(lost_race ? LogLevel::kDebug : LogLevel::kWarning, "leader election failed, will retry",
          {{"lease", options_.lease_name}, {"error", ours.status().message()}});
    } else if (*ours) {
      write_until_ = options_.for_life ? absl::InfiniteFuture() : began + options_.renew_deadline;
      if (!leading_ && MayWrite()) {
        leading_ = true;
        Log(LogLevel::kInfo, "leading", {{"lease", options_.lease_name}, {"holder", holder}});
        if (!options_.for_life) Spawn(executor_, EnforceDeadline());
        on_lead_();
      }
    } else if (leading_) {
      Fail(absl::AbortedError(absl::StrCat("lost the lead: the Lease is now held by \"", holder, "\"")));
    } else if (std::exchange(reported_holder, holder) != holder) {
      Log(LogLevel::kInfo, "standing by", {{"lease", options_.lease_name}, {"holder", holder}});
    }
    absl::Time again = began + options_.retry_period;
    if (!leading_ && observer_.FreeAt() > began) again = std::min(again, observer_.FreeAt());
    co_await Sleep(again - SteadyNow());
  }
}

Task<void> Elector::EnforceDeadline() {
  while (MayWrite()) co_await Sleep(write_until_ - SteadyNow());
  Fail(absl::DeadlineExceededError(
      absl::StrCat("lost the lead: the Lease was not renewed within ", absl::FormatDuration(options_.renew_deadline))));
}

Task<absl::StatusOr<bool>> Elector::TryAcquireOrRenew() {
  if (options_.for_life && own_pod_.uid.empty()) CO_RETURN_IF_ERROR(co_await FindOwnPod());
  CO_RETURN_IF_ERROR(co_await ReadCurrent());
  Lease lease = observer_.lease();
  const bool ours = options_.for_life ? lease.owner_uid == own_pod_.uid : lease.holder == identity_;
  if (ours && options_.for_life && lease.exists()) co_return true;
  if (ended_ || (leading_ && !ours)) co_return false;
  if (leading_ && !MayWrite()) co_return absl::DeadlineExceededError("it is too late to renew the Lease");
  if (!ours && options_.for_life && !lease.owner_uid.empty()) {
    CO_ASSIGN_OR_RETURN(const bool gone, co_await HasOwnerGone(lease));
    if (!gone) co_return false;
    // A new Lease, since the garbage collector may be about to delete this one by its uid.
    if (lease.exists()) {
      const absl::Status deleted = (co_await client_->Delete(path(), std::exchange(lease.meta, {}).uid)).status();
      if (!deleted.ok() && !IsMissing(deleted)) co_return deleted;
    }
  } else if (!ours && SteadyNow() < observer_.FreeAt()) {
    co_return false;
  }
  Json fields = options_.for_life ? AcquireForLife(lease, own_pod_, client_->ServerTime())
                                  : Acquire(lease, identity_, options_.lease_duration, client_->ServerTime());
  CO_RETURN_IF_ERROR(co_await Write(std::move(lease), std::move(fields)));
  co_return true;
}

Task<absl::StatusOr<bool>> Elector::HasOwnerGone(Lease lease) {
  const std::string pod_path = kPods.Path(options_.ns, lease.owner_name);
  const absl::StatusOr<Json> pod = co_await client_->Get(pod_path);
  if (IsMissing(pod.status())) co_return true;
  CO_RETURN_IF_ERROR(pod.status());
  const ObjectMeta meta = ReadMeta(*pod);
  if (meta.uid != lease.owner_uid) co_return true;
  // The kubelet leaves a pod that it evicted in place, where it would hold the Lease for ever.
  const Json& phase = At(*pod, "status", "phase");
  if ((phase == "Failed" || phase == "Succeeded") && !meta.deletion_time) {
    Log(LogLevel::kInfo, "deleting the leader's pod, which has ended",
        {{"pod", meta.name}, {"reason", Text(At(*pod, "status", "reason"))}});
    CO_RETURN_IF_ERROR((co_await client_->Delete(pod_path, meta.uid)).status());
  }
  co_return false;
}

Task<absl::Status> Elector::FindOwnPod() {
  const absl::StatusOr<Json> pod = co_await client_->Get(kPods.Path(options_.ns, options_.pod_name));
  if (pod.ok()) own_pod_ = ReadMeta(*pod);
  if (IsMissing(pod.status())) {
    Fail(Invalid("leaderElection.mode forLife works only in a pod, and there is no pod ",
                 Key(options_.ns, options_.pod_name), "; ", options_.missing_pod_advice));
  }
  co_return pod.status();
}

Task<absl::Status> Elector::ReadCurrent() {
  const absl::StatusOr<Json> stored = co_await client_->Get(path());
  if (!stored.ok() && !IsMissing(stored.status())) co_return stored.status();
  observer_.Observe(stored.ok() ? ReadLease(*stored) : Lease(), SteadyNow());
  co_return absl::OkStatus();
}

Task<absl::Status> Elector::Write(Lease lease, Json fields) {
  absl::StatusOr<Json> stored;
  if (lease.exists()) {
    stored = co_await client_->Patch(path(), lease.meta.version, std::move(fields));
  } else {
    fields["metadata"]["name"] = options_.lease_name;
    stored = co_await client_->Create(kLeases.Path(options_.ns), fields, nullptr);
  }
  if (stored.ok()) observer_.Observe(ReadLease(*stored), SteadyNow());
  co_return stored.status();
}

Task<void> Elector::Resign() {
  const bool must_release = MayWrite() && !options_.for_life;
  ended_ = true;
  // A renewal of our own may still be under way.
  for (int tries = 0; must_release && tries < 3; ++tries) {
    absl::Status result = co_await ReadCurrent();
    if (result.ok() && observer_.lease().holder == identity_)
      result = co_await Write(observer_.lease(), Release(client_->ServerTime()));
    if (IsConflict(result)) continue;
    if (!result.ok()) Log(LogLevel::kWarning, "leaving the Lease to expire", {{"error", result.message()}});
    break;
  }
}

void Elector::Fail(absl::Status why) {
  if (!std::exchange(ended_, true)) on_failure_(std::move(why));
}

}  // namespace spark_operator::kube
