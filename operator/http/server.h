// A small HTTP/1.1 server on the event loop, for the probes and the metrics.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "operator/async/task.h"

namespace spark_operator::http {

struct Response {
  int code;
  std::string body;
  const char* content_type = "text/plain; charset=utf-8";
};

// Handlers by exact path, without the query. They run on the event loop, so they must not block.
using Routes = std::map<std::string, std::function<Response()>, std::less<>>;

// A client that exceeds a limit is disconnected without a response.
struct Limits {
  // At this many, a new connection closes the oldest, so that idle clients cannot lock the kubelet out.
  size_t max_connections = 64;
  uint32_t max_header_bytes = 8 << 10;
  // For the request and its response together.
  absl::Duration timeout = absl::Seconds(10);
};

// Answers GET and HEAD on all addresses until the event loop ends, one request for each connection.
// Port 0 picks a free port. Returns the port, or why it cannot be used.
absl::StatusOr<uint16_t> Serve(const Executor& executor, uint16_t port, Routes routes, const Limits& limits = {});

}  // namespace spark_operator::http
