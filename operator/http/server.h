// The HTTP endpoints that the kubelet and Prometheus probe.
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
  const char* content_type = "text/plain; charset=utf-8";
};
using ProbeRoutes = std::map<std::string, std::function<ProbeReply()>, std::less<>>;

// Answers GET and HEAD on all addresses until the event loop ends. Port 0 picks a free port.
// A request's size and time, and the number of connections, are limited. Returns the port, or why it cannot be used.
absl::StatusOr<uint16_t> ServeProbes(const Executor& executor, uint16_t port, ProbeRoutes routes);

}  // namespace spark_operator
