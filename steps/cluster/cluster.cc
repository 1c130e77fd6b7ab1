#include "steps/cluster/cluster.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::steps {
namespace {

Cause Readiness(const ClusterSnapshot& in) {
  if (!in.master_ready) return {"MasterNotReady", "The master is not ready."};
  if (in.ready_workers >= in.minimum_workers) return {"", "The master and enough workers are ready."};
  return {"TooFewWorkers",
          absl::StrCat("Workers ready: ", in.ready_workers, " of the ", in.minimum_workers, " that are needed.")};
}

}  // namespace

Status DecideCluster(ClusterSnapshot in) {
  Status& status = in.status;
  if (status.history.empty()) Append(status, State::kSubmitted, in.now, {"", "The cluster was accepted."});
  if (in.refusal && in.refusal_is_permanent && !in.launched) {
    if (status.current().state != State::kFailed) {
      Append(status, State::kSchedulingFailure, in.now, *in.refusal);
      Append(status, State::kFailed, in.now, *in.refusal);
    }
    Reword(status, *in.refusal);
    return std::move(status);
  }

  Cause cause = Readiness(in);
  const State state = in.launched && cause.reason.empty() ? State::kRunningHealthy : State::kSubmitted;
  // A bad edit leaves a running cluster as it is, so it changes the message and not the state.
  const std::optional<Cause> obstacle = in.refusal || state == State::kRunningHealthy ? in.refusal : in.pod_obstacle;
  if (obstacle) cause = {obstacle->reason, absl::StrCat(cause.message, " ", obstacle->message)};
  cause.message = WithWarnings(cause.message, in.warnings);
  if (state != status.current().state) Append(status, state, in.now, cause);
  SetWaiting(status, obstacle, in.now);
  Reword(status, cause);
  return std::move(status);
}

}  // namespace spark_operator::steps
