#include "steps/kueue/kueue.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::steps::kueue {
namespace {

Verdict Send(const Snapshot& in, Request request) {
  if (in.refusal) return Hold{in.refusal->cause, in.refusal->retry_at};
  return request;
}

Hold Pending(std::string_view why, absl::Time until = absl::InfiniteFuture()) {
  return {{Reason::kKueueAdmissionPending, absl::StrCat("Waiting for Kueue", why)}, until};
}

bool WasEvicted(const Workload& workload) { return workload.eviction || !workload.active; }

// Kueue freezes the queue, and the kind of priority class, once it has reserved quota.
bool MustFollowLabels(const Snapshot& in) {
  const Workload& workload = *in.workload;
  if (!workload.quota_reserved) return workload.labels != in.wanted;
  return workload.has_own_priority_class && !in.wanted.priority_class.empty() &&
         workload.labels.priority_class != in.wanted.priority_class;
}

Verdict AdmitExisting(const Snapshot& in, absl::Time now) {
  const Workload& workload = *in.workload;
  // One that was deactivated before it had quota has its place in the queue again once it is reactivated.
  if (!workload.active || (workload.eviction && (workload.quota_reserved || now < workload.requeue_at)))
    return Requeue(in, now);
  if (in.is_of_earlier_attempt || in.is_outdated || workload.finished) return Release(in, now);
  if (MustFollowLabels(in)) return Send(in, Request::kFollowLabels);
  if (!workload.admitted) {
    return Pending(absl::StrCat(" to admit the Workload ", workload.name, " in the queue ", workload.labels.queue,
                                workload.pending.empty() ? "." : ": ", workload.pending));
  }
  if (!in.has_placement) return Send(in, Request::kReadPlacement);
  return Pass{};
}

}  // namespace

std::string_view NameOf(Request request) {
  constexpr std::string_view kNames[] = {"create",    "follow-labels", "read-placement", "pods-ready",
                                         "succeeded", "failed",        "delete"};
  return kNames[static_cast<size_t>(request)];
}

Verdict Admit(const Snapshot& in, absl::Time now) {
  if (in.wanted.queue.empty()) return Release(in, now);
  if (in.unsupported) return Reject{*in.unsupported};
  if (in.conflict) return Reject{*in.conflict};
  if (in.unwatched) return Hold{*in.unwatched};
  if (in.workload) return AdmitExisting(in, now);
  if (in.refusal && in.refusal->permanent) return Reject{in.refusal->cause};
  return Send(in, Request::kCreate);
}

std::optional<Cause> Eviction(const Snapshot& in) {
  if (!in.workload || in.is_of_earlier_attempt || in.workload->finished) return std::nullopt;
  const Workload& workload = *in.workload;
  // Pods that started without the label never had this Workload's quota.
  if (!workload.quota_reserved && in.wanted.queue.empty()) return std::nullopt;
  if (workload.admitted && !WasEvicted(workload)) return std::nullopt;
  const std::string why = workload.eviction.value_or(workload.active ? "it is not admitted" : "it is deactivated");
  return Cause{Reason::kKueueEviction, absl::StrCat("Kueue has evicted the Workload ", workload.name, ": ", why)};
}

std::optional<Request> Upkeep(const Snapshot& in, int64_t ready_pods) {
  if (!in.workload || in.refusal || in.workload->finished) return std::nullopt;
  if (in.is_of_earlier_attempt || !in.workload->quota_reserved) return Request::kDelete;
  if (!in.workload->pods_ready && ready_pods >= in.workload->pods) return Request::kMarkPodsReady;
  if (MustFollowLabels(in)) return Request::kFollowLabels;
  return std::nullopt;
}

Verdict Release(const Snapshot& in, absl::Time now, Request how) {
  if (!in.workload || (in.workload->finished && how != Request::kDelete)) return Pass{};
  if (in.workload->quota_reserved && now < in.pods_linger_until) return AwaitPods(in.pods_linger_until);
  return Send(in, how);
}

Verdict Requeue(const Snapshot& in, absl::Time now) {
  if (in.wanted.queue.empty()) return Release(in, now);
  if (in.unwatched) return Hold{*in.unwatched};
  if (!in.workload) return Pass{};
  const Workload& workload = *in.workload;
  if (!workload.active) return Pending(absl::StrCat(": the Workload ", workload.name, " is deactivated."));
  if (now < workload.requeue_at) {
    return Pending(absl::StrCat(": the Workload ", workload.name, " was evicted, and is queued again at ",
                                absl::FormatTime("%FT%TZ", workload.requeue_at, absl::UTCTimeZone()), "."),
                   workload.requeue_at);
  }
  return Release(in, now);
}

Hold AwaitPods(absl::Time until) {
  return {{Reason::kPodsTerminating, "Waiting for the pods of the last run to go."}, until};
}

}  // namespace spark_operator::steps::kueue
