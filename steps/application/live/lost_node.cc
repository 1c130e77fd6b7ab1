#include "steps/application/live/lost_node.h"

#include "absl/strings/str_cat.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// Nodes are not watched: a large cluster's would take more memory than all else.
constexpr absl::Duration kReadNodeEvery = absl::Seconds(30);

// The pod whose end is being waited for, or null.
const observers::Pod* AwaitedPod(const Snapshot& in) {
  if (in.stray) return &in.stray->pod;
  const bool is_kept = in.status.phase() == Phase::kTerminated && in.driver && !in.driver->pod.deletion;
  return in.driver && !is_kept ? &in.driver->pod : nullptr;
}

bool HasReadingFor(const Snapshot& in, const observers::Pod& pod) { return in.node && in.node->name == pod.node; }

absl::Time ForceAt(const Snapshot& in, const observers::Pod& pod) {
  return LostSince(in, pod).value_or(absl::InfiniteFuture()) +
         in.app.retry.lost_node.value_or(absl::InfiniteDuration());
}

// The node is also read just before the pod is forced, in case it has come back.
absl::Time NextNodeRead(const Snapshot& in, const observers::Pod& pod) {
  const absl::Time in_doubt_from = observers::NodeInDoubtFrom(pod);
  if (!HasReadingFor(in, pod) || in.node->read_at < in_doubt_from) return in_doubt_from;
  const absl::Time routine = in.node->read_at + kReadNodeEvery;
  return in.node->read_at < ForceAt(in, pod) ? std::min(routine, ForceAt(in, pod)) : routine;
}

}  // namespace

std::optional<absl::Time> LostSince(const Snapshot& in, const observers::Pod& pod) {
  return HasReadingFor(in, pod) ? observers::NodeLostSince(pod, in.node->node, in.now) : std::nullopt;
}

StepResult LostNodeStep(const Snapshot& in) {
  const observers::Pod* pod = AwaitedPod(in);
  if (pod == nullptr) return Proceed{};
  if (in.now >= NextNodeRead(in, *pod)) return request::ReadNode{pod->node};
  if (in.now >= ForceAt(in, *pod)) return request::DeletePod{.name = pod->name, .force = true};
  return Proceed{};
}

Wait WithLostNode(const Snapshot& in, Wait wait) {
  const observers::Pod* pod = AwaitedPod(in);
  if (pod == nullptr) return wait;
  wait.until = std::min(wait.until, NextNodeRead(in, *pod));
  if (!LostSince(in, *pod)) return wait;
  wait.cause = observers::LostNodeCause("The driver", *pod);
  const std::optional<absl::Duration> limit = in.app.retry.lost_node;
  wait.cause->message += limit ? absl::StrCat(" It is given up on after ", absl::FormatDuration(*limit), ".")
                               : " No other starts until the node returns, or the Node or the pod is removed.";
  return wait;
}

}  // namespace spark_operator::steps
