// When to list, when to watch, and how long to wait in between. No I/O.
#pragma once

#include <string>
#include <variant>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace spark_operator::kube {

class Watcher {
 public:
  // Ends with the last page. An empty token starts a new list, and discards any earlier pages.
  struct Listing {
    std::string continue_token;
    bool paged = true;
  };
  // Ends only when the server cannot continue from `version`.
  struct Watching {
    std::string version;
    bool got_event = false;
    // Silence can mean that nothing happened. A brief watch tells: a live server ends it on time.
    bool probing = false;
  };
  using State = std::variant<Listing, Watching>;

  explicit Watcher(absl::Duration first_delay = absl::Milliseconds(800)) : first_delay_(first_delay) {}

  const State& state() const { return state_; }

  // True once three probing watches have timed out, although the server answered the lists in between.
  bool stuck() const { return confirmed_stalls_ >= 3; }

  void PageArrived(const std::string& continue_token, const std::string& version);
  void EventApplied(const std::string& version);

  // These return the pause before the next request. `jitter` is a random number in [0, 1).
  absl::Duration ListFailed(const absl::Status& error, double jitter);
  absl::Duration WatchEnded(const absl::Status& result, absl::Duration lasted, double jitter);

  // Random, so that watches which began together do not end together.
  static absl::Duration WatchTimeout(double jitter) { return absl::Seconds(300) * (1 + jitter); }

 private:
  absl::Duration BackOff(double jitter);
  void ForgetStalls();

  absl::Duration first_delay_;
  absl::Duration last_delay_;
  int expired_lists_ = 0;
  bool stalled_ = false;
  int confirmed_stalls_ = 0;
  State state_ = Listing{};
};

}  // namespace spark_operator::kube
