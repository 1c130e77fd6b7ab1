#include "observers/lost_node.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::observers {

absl::Time NodeInDoubtFrom(const Pod& pod) {
  // After the grace, a kubelet still has to kill the containers and report that.
  constexpr absl::Duration kUsualTeardown = absl::Seconds(15);
  if (pod.node.empty() || pod.stopped()) return absl::InfiniteFuture();
  return std::min(pod.marked_not_ready.value_or(absl::InfiniteFuture()),
                  pod.deletion ? pod.deletion->due + kUsualTeardown : absl::InfiniteFuture());
}

std::optional<absl::Time> NodeLostSince(const Pod& pod, const Node& node, absl::Time now) {
  const absl::Time in_doubt_from = NodeInDoubtFrom(pod);
  if (now < in_doubt_from || node.state == Node::State::kReady) return std::nullopt;
  if (node.state == Node::State::kNotReady) return std::max(in_doubt_from, node.since);
  const bool is_evicted_by_taint = pod.disruption && pod.disruption->cause.reason == Reason::kDeletionByTaintManager;
  return pod.marked_not_ready || is_evicted_by_taint ? std::optional(in_doubt_from) : std::nullopt;
}

Cause LostNodeCause(std::string_view who, const Pod& pod) {
  return {Reason::kNodeLost, absl::StrCat(who, " has lost its node ", pod.node, ", and may still be running there.")};
}

}  // namespace spark_operator::observers
