#include "steps/cluster/cluster.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "steps/visit.h"

namespace spark_operator::steps {
namespace {

constexpr absl::Duration kPauseBetweenRepairs = absl::Seconds(2);

// What keeps the members from being as the spec asks.
struct Shortfall {
  std::optional<Refusal> refusal;  // The first, which is the one that status shows.
  absl::Time retry_at = absl::InfiniteFuture();
  std::vector<std::string> warnings;

  void Add(const Refusal& another) {
    retry_at = std::min(retry_at, another.retry_at);
    if (!refusal) refusal = another;
  }
  void Add(const ClusterMember& member, std::string_view verb) {
    if (!member.refusal) return;
    const auto& [reason, message] = member.refusal->cause;
    Add({{reason, absl::StrCat(member.id, " cannot be ", verb, ": ", message)},
         member.refusal->permanent,
         member.refusal->retry_at});
  }
};

// The next request, if any. Otherwise `shortfall` is complete.
std::optional<cluster::Decision> Converge(const ClusterSnapshot& in, Shortfall& shortfall) {
  using enum ClusterMember::State;
  using Tried = ClusterMember::Tried;
  std::vector<std::string> warnings = in.warnings;
  for (size_t index = 0; index < in.members.size(); ++index) {
    const ClusterMember& member = in.members[index];
    const bool is_paused = member.refusal && in.now < member.refusal->retry_at;
    switch (member.state) {
      case kMissing:
        if (member.tried == Tried::kNothing && !is_paused) return cluster::CreateMember{index};
        // The later members may depend on this one: workers must not join a stranger's Service.
        shortfall.Add(member, "created");
        return std::nullopt;
      case kOutdated:
      case kDrifted:
        if (member.tried != Tried::kChange && !is_paused) {
          if (member.state == kOutdated || in.may_repair) return cluster::UpdateMember{index, member.state == kDrifted};
          shortfall.retry_at = std::min(shortfall.retry_at, in.now + kPauseBetweenRepairs);
        }
        shortfall.Add(member, "updated");
        break;
      case kUnwanted:
        if (member.tried == Tried::kNothing && !is_paused) return cluster::DeleteMember{index};
        shortfall.Add(member, "deleted");
        break;
      case kCurrent:
        break;
    }
    for (const std::string& warning : member.warnings) warnings.push_back(absl::StrCat(member.id, ": ", warning));
  }
  shortfall.warnings = std::move(warnings);
  return std::nullopt;
}

Cause Readiness(const ClusterSnapshot& in) {
  if (!in.master_ready) return {Reason::kMasterNotReady, "The master is not ready."};
  if (in.ready_workers >= in.minimum_workers) return {.message = "The master and enough workers are ready."};
  return {Reason::kTooFewWorkers,
          absl::StrCat("Workers ready: ", in.ready_workers, " of the ", in.minimum_workers, " that are needed.")};
}

Status Accepted(const ClusterSnapshot& in) {
  Status status = in.status;
  if (status.history.empty()) Append(status, State::kSubmitted, in.now, {.message = "The cluster was accepted."});
  return status;
}

Status NextStatus(const ClusterSnapshot& in, const Shortfall& shortfall) {
  const std::optional<Refusal>& refusal = shortfall.refusal;
  Status status = Accepted(in);
  if (refusal && refusal->permanent && !in.launched) {
    if (status.current().state != State::kFailed) {
      Append(status, State::kSchedulingFailure, in.now, refusal->cause);
      Append(status, State::kFailed, in.now, refusal->cause);
    }
    SetCause(status, refusal->cause);
    return status;
  }

  Cause cause = Readiness(in);
  const State state = in.launched && cause.reason.empty() ? State::kRunningHealthy : State::kSubmitted;
  // A bad edit leaves a running cluster as it is, so it changes the message and not the state.
  std::optional<Cause> obstacle = state == State::kRunningHealthy ? std::nullopt : in.pod_obstacle;
  if (refusal) obstacle = refusal->cause;
  if (obstacle) cause = {obstacle->reason, absl::StrCat(cause.message, " ", obstacle->message)};
  if (state != status.current().state) Append(status, state, in.now, cause);
  SetWaiting(status, obstacle, in.now);
  SetCause(status, cause);
  SetWarnings(status, absl::StrJoin(shortfall.warnings, "; "));
  return status;
}

// The state is stored before anything is done about it.
cluster::RecordStatus Enter(const ClusterSnapshot& in, State state, const Cause& cause) {
  Status status = Accepted(in);
  Append(status, state, in.now, cause);
  return {std::move(status), in.now};
}

// For a cluster that has no StatefulSets, and is not to get any yet.
cluster::RecordStatus Held(const ClusterSnapshot& in, const kueue::Hold& hold) {
  Status status = Accepted(in);
  const State state = status.current().state;
  if (state != State::kSubmitted && state != State::kSuspended) Append(status, State::kSubmitted, in.now, hold.cause);
  SetWaiting(status, hold.cause, in.now);
  return {std::move(status), hold.until};
}

// Nothing if Kueue lets the cluster pass.
std::optional<cluster::Decision> Obey(const ClusterSnapshot& in, const kueue::Verdict& verdict) {
  using Result = std::optional<cluster::Decision>;
  return Visit(
      verdict, [](kueue::Pass) -> Result { return std::nullopt; },
      [&](const kueue::Hold& hold) -> Result { return Held(in, hold); },
      [](kueue::Request request) -> Result { return request; },
      [&](const kueue::Reject& reject) -> Result {
        if (auto release = Obey(in, kueue::Release(in.kueue, in.now))) return release;
        return cluster::RecordStatus{NextStatus(in, {.refusal = Refusal{reject.cause, true}})};
      });
}

Cause SuspendedBySpec() { return {Reason::kSuspended, "The cluster is suspended, so it has no master or workers."}; }

// In the reverse order of creation, so that the autoscaler and the workers go before their master.
std::optional<cluster::Decision> StopPods(const ClusterSnapshot& in) {
  for (size_t index = in.members.size(); index-- > 0;) {
    const ClusterMember& member = in.members[index];
    if (!member.goes_at_suspension) continue;
    const bool is_paused = member.refusal && in.now < member.refusal->retry_at;
    if (member.tried == ClusterMember::Tried::kNothing && !is_paused) return cluster::DeleteMember{index};
    const Refusal refusal =
        member.refusal.value_or(Refusal{{.message = "it came back"}, false, in.now + kPauseBetweenRepairs});
    const std::string message = absl::StrCat(member.id, " cannot be deleted: ", refusal.cause.message);
    return Held(in, {{Reason::kSuspendReleaseFailed, message}, refusal.retry_at});
  }
  return std::nullopt;
}

cluster::Decision WhileSuspended(const ClusterSnapshot& in) {
  const bool was_evicted = in.status.current().cause.reason == Reason::kKueueEviction;
  if (was_evicted && in.suspended) return Enter(in, State::kSuspended, SuspendedBySpec());
  if (auto decision = StopPods(in)) return *std::move(decision);
  if (auto decision = Obey(in, was_evicted ? kueue::Requeue(in.kueue, in.now) : kueue::Release(in.kueue, in.now)))
    return *std::move(decision);
  if (in.suspended) return Held(in, {SuspendedBySpec()});
  // Even a pod on a lost node must go first, since it has the name that its successor needs.
  if (in.has_pods) return Held(in, kueue::AwaitPods(absl::InfiniteFuture()));
  return Enter(in, State::kSubmitted, {Reason::kResuming, "The cluster is resumed."});
}

// Nothing if the cluster is to run.
std::optional<cluster::Decision> Interrupt(const ClusterSnapshot& in) {
  if (IsInSuspended(in.status)) return WhileSuspended(in);
  if (in.suspended && (in.started || in.status.history.size() > 1))
    return Enter(in, State::kSuspended, SuspendedBySpec());
  if (in.suspended) return Obey(in, kueue::Release(in.kueue, in.now)).value_or(Held(in, {SuspendedBySpec()}));
  const std::optional<Cause> eviction = in.started ? kueue::Eviction(in.kueue) : std::nullopt;
  if (eviction) return Enter(in, State::kSuspended, *eviction);
  return std::nullopt;
}

// Why the members of a cluster that has started must stay as they are, for Kueue's sake.
std::optional<Refusal> KueueBlocker(const kueue::Snapshot& kueue) {
  if (!kueue.wanted.queue.empty() && kueue.unwatched) return Refusal{*kueue.unwatched};
  if (!kueue.workload) return std::nullopt;
  if (kueue.is_outdated || kueue.unsupported) {
    return Refusal{{Reason::kSpecChanged,
                    "The edit is not applied, since Kueue has admitted other pods. Suspend and resume the cluster to "
                    "queue it again."}};
  }
  return kueue.has_placement ? std::nullopt : kueue.refusal;
}

}  // namespace

cluster::Decision DecideCluster(const ClusterSnapshot& in) {
  if (in.deleting && in.has_finalizer) return cluster::RemoveFinalizer{};
  if (in.deleting) return cluster::LeaveToGarbageCollector{};
  // Without the members' caches, nothing tells whether the cluster runs.
  if (in.blocker && !in.blocker->permanent) {
    if (IsInSuspended(in.status)) return Held(in, {in.blocker->cause});
  } else if (auto decision = Interrupt(in)) {
    return *std::move(decision);
  } else if (!in.started) {
    const kueue::Verdict verdict = in.blocker ? kueue::Release(in.kueue, in.now) : kueue::Admit(in.kueue, in.now);
    if (auto gated = Obey(in, verdict)) return *std::move(gated);
  } else if (const auto upkeep = kueue::Upkeep(in.kueue, (in.master_ready ? 1 : 0) + in.ready_workers)) {
    return *upkeep;
  }

  Shortfall shortfall;
  if (const std::optional<Refusal> blocker = in.blocker.or_else([&] { return KueueBlocker(in.kueue); })) {
    shortfall.Add(*blocker);
  } else if (in.kueue.workload && !in.kueue.has_placement) {
    return kueue::Request::kReadPlacement;
  } else if (std::optional<cluster::Decision> request = Converge(in, shortfall)) {
    return *std::move(request);
  }
  if (in.kueue.refusal) shortfall.Add(*in.kueue.refusal);
  return cluster::RecordStatus{NextStatus(in, shortfall), shortfall.retry_at};
}

}  // namespace spark_operator::steps
