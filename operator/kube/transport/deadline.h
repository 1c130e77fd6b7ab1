// A time limit on a connection that moves with every request and every read.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include <boost/asio/steady_timer.hpp>

namespace spark_operator::kube {

// Extending the deadline leaves the timer alone, which sets itself again when it fires early. Resetting a timer for
// each read would cost more than the read.
class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  Deadline(const boost::asio::any_io_executor& executor, std::function<void()> on_expiry)
      : state_(std::make_shared<State>(boost::asio::steady_timer(executor, Clock::time_point::max()),
                                       std::move(on_expiry))) {}

  void Set(Clock::time_point at) {
    state_->at = at;
    if (at < state_->timer.expiry()) Arm(state_);
  }
  void Clear() { state_->at = Clock::time_point::max(); }
  bool expired() const { return state_->expired; }

 private:
  struct State {
    boost::asio::steady_timer timer;
    std::function<void()> on_expiry;
    Clock::time_point at = Clock::time_point::max();
    bool expired = false;
  };

  static void Arm(const std::shared_ptr<State>& armed) {
    armed->timer.expires_at(armed->at);
    armed->timer.async_wait([weak = std::weak_ptr(armed)](const boost::system::error_code& cancelled) {
      const std::shared_ptr<State> state = weak.lock();
      if (cancelled || !state) return;
      if (Clock::now() < state->at) return Arm(state);
      state->expired = true;
      state->on_expiry();
    });
  }

  std::shared_ptr<State> state_;
};

}  // namespace spark_operator::kube
