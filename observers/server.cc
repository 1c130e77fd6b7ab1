#include "observers/server.h"

#include "observers/driver_running.h"
#include "observers/driver_start.h"

namespace spark_operator::observers {

ServerVerdict JudgeServer(const Pod& pod, OnContainerExit on_exit) {
  // A sidecar can keep the pod running after Spark has exited.
  const bool spark_has_ended = on_exit == OnContainerExit::kServerEnds && pod.spark() != nullptr && pod.spark()->exit;
  const bool has_ended = pod.terminal() || spark_has_ended;
  const std::optional<Ending> ending = has_ended ? DriverEnding(pod) : std::nullopt;
  return {.ready = pod.ready && !has_ended && !pod.deletion,
          .has_ended = has_ended,
          .trouble = ending ? ending->cause : Obstacle(pod, "Its pod")};
}

}  // namespace spark_operator::observers
