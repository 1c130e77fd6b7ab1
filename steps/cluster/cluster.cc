#include "steps/cluster/cluster.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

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

Status NextStatus(const ClusterSnapshot& in, const Shortfall& shortfall) {
  const std::optional<Refusal>& refusal = shortfall.refusal;
  Status status = in.status;
  if (status.history.empty()) Append(status, State::kSubmitted, in.now, {.message = "The cluster was accepted."});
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

}  // namespace

cluster::Decision DecideCluster(const ClusterSnapshot& in) {
  if (in.deleting && in.has_finalizer) return cluster::RemoveFinalizer{};
  if (in.deleting) return cluster::LeaveToGarbageCollector{};
  Shortfall shortfall;
  if (in.blocker) {
    shortfall.Add(*in.blocker);
  } else if (std::optional<cluster::Decision> request = Converge(in, shortfall)) {
    return *std::move(request);
  }
  return cluster::RecordStatus{NextStatus(in, shortfall), shortfall.retry_at};
}

}  // namespace spark_operator::steps
