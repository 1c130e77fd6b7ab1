// Whether a pod's node has stopped reporting.
#pragma once

#include <optional>
#include <string>

#include "observers/pod.h"

namespace spark_operator::observers {

// What a read of the Node has shown.
struct Node {
  enum class State { kReady, kNotReady, kUnreadable };

  State state = State::kReady;
  absl::Time since = absl::InfinitePast();  // In that state, if the Node says.
};

// From when the pod itself suggests that no kubelet looks after it: the node controller has marked it, or its deletion
// is overdue. The infinite future if it does not.
absl::Time NodeInDoubtFrom(const Pod& pod);

// Since when the node counts as lost, or nothing. An unreadable Node leaves it to what the node controllers did to the
// pod.
std::optional<absl::Time> NodeLostSince(const Pod& pod, const Node& node, absl::Time now);

// `who` is the subject of the message, such as "The driver".
Cause LostNodeCause(std::string_view who, const Pod& pod);

}  // namespace spark_operator::observers
