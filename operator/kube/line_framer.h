// Cuts a watch stream into events, however its bytes were split in transit.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "operator/base/status.h"

namespace spark_operator::kube {

class LineFramer {
 public:
  using Handler = std::function<absl::Status(std::string_view line)>;
  LineFramer(size_t max_line_bytes, Handler on_line) : max_line_bytes_(max_line_bytes), on_line_(std::move(on_line)) {}

  // Fails with the handler's error, or with kDataLoss on an overlong line. An unfinished line is held back.
  absl::Status Feed(std::string_view data) {
    while (!data.empty()) {
      const size_t end = data.find('\n');
      std::string_view line = data.substr(0, end);
      if (pending_.size() + line.size() > max_line_bytes_) return absl::DataLossError("a watch event is too large");
      if (end == std::string_view::npos) {
        pending_ += line;
        break;
      }
      data.remove_prefix(end + 1);
      std::string joined = std::exchange(pending_, {});
      if (!joined.empty()) line = joined.append(line);
      if (!line.empty()) RETURN_IF_ERROR(on_line_(line));
    }
    return absl::OkStatus();
  }

 private:
  size_t max_line_bytes_;
  Handler on_line_;
  std::string pending_;
};

}  // namespace spark_operator::kube
