// The HTTP endpoints that the kubelet probes.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "absl/status/status.h"
#include "operator/async/task.h"

namespace spark_operator {

struct ProbeReply {
  int code;
  std::string text;
};
using ProbeRoutes = std::map<std::string, std::function<ProbeReply()>, std::less<>>;

// Answers GET and HEAD on all addresses until the event loop ends. Port 0 picks a free port.
// Returns the port, or why it cannot be used.
absl::StatusOr<uint16_t> ServeProbes(const Executor& executor, uint16_t port, ProbeRoutes routes);

}  // namespace spark_operator
