// HTTP as the Kubernetes client needs it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operator/async/task.h"

namespace spark_operator::kube {

// Ends a stream from outside, with kAborted.
struct Interrupter {
  void Interrupt() {
    interrupted = true;
    if (close_connection) close_connection();
  }

  bool interrupted = false;
  std::function<void()> close_connection;  // Set by the transport while the stream is open.
};

struct Request {
  std::string method = "GET";
  std::string target;  // Path and query, already escaped.
  std::string content_type;
  std::string body;
  absl::Duration timeout = absl::Seconds(30);
  // If set, the request gets a connection of its own, and a 200 reply's body comes here piece by piece.
  // An error ends the request with that error.
  std::function<absl::Status(std::string_view)> on_data;
  // These two are for such streams. Silence fails like a timeout.
  absl::Duration max_silence = absl::InfiniteDuration();
  Interrupter* interrupter = nullptr;
};

struct Response {
  int code = 0;
  std::string body;
  std::optional<absl::Duration> retry_after;
  std::vector<std::string> warnings;
  std::string date;
};

class Transport {
 public:
  virtual ~Transport() = default;

  // Any reply is a success here, whatever its code. Without one, the error tells what may have happened:
  // kUnavailable if nothing was sent; kAborted if the connection broke, or kDeadlineExceeded if the
  // time ran out, after which a write may or may not have landed.
  virtual Task<absl::StatusOr<Response>> Send(Request request) = 0;
};

}  // namespace spark_operator::kube
