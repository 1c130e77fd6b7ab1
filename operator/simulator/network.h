// The way between one operator process and the API server, on which requests, replies and events can go astray.
#pragma once

#include <functional>
#include <memory>

#include "operator/simulator/world.h"

namespace spark_operator::simulator {

// Each is one in so many, or never if it is zero.
struct NetworkFaults {
  int crash = 0;        // At a request, before or after it lands.
  int loss = 0;         // Of a request or its reply, or an error in its place.
  int delay = 0;        // Of a request, which may land after its sender has given up or died.
  int stale_watch = 0;  // An event is held back, or its watch goes silent or expires.
};

class Network : public kube::Transport {
 public:
  struct Ends {
    Executor executor;
    std::weak_ptr<Machine> machine;
    std::function<bool()> may_write;  // Null if it always may.
    std::function<void()> crash;      // Takes effect once the running handler has returned.
  };
  // `faults` is read at each request, and outlives this.
  Network(World* world, const NetworkFaults* faults, Ends ends)
      : world_(*world), faults_(*faults), ends_(std::move(ends)) {}

  Task<absl::StatusOr<kube::Response>> Send(kube::Request request) override;

 private:
  Task<absl::StatusOr<kube::Response>> Exchange(kube::Request request);
  Task<absl::StatusOr<kube::Response>> Download(kube::Request request);  // A pod's log.
  Task<absl::StatusOr<kube::Response>> Stream(kube::Request request);

  World& world_;
  const NetworkFaults& faults_;
  const Ends ends_;
};

}  // namespace spark_operator::simulator
