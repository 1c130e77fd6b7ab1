// How a long-running server's pod is doing, such as Spark Connect's.
#pragma once

#include <optional>

#include "observers/pod.h"

namespace spark_operator::observers {

// What happens when the server's container exits.
enum class OnContainerExit { kKubeletRestartsIt, kServerEnds };

struct ServerVerdict {
  bool ready = false;
  bool has_ended = false;        // For good, so the pod must be replaced.
  std::optional<Cause> trouble;  // Why it ended, or cannot start.
};

ServerVerdict JudgeServer(const Pod& pod, OnContainerExit on_exit);

}  // namespace spark_operator::observers
