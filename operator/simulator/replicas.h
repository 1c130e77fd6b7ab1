// The operator's processes, which run the real Runtime, and what can happen to their machines.
#pragma once

#include <memory>
#include <vector>

#include "operator/config/config.h"
#include "operator/simulator/network.h"

namespace spark_operator::simulator {

class Replicas {
 public:
  // Starts one, or two if they elect a leader. One that dies is restarted.
  Replicas(World* world, const NetworkFaults* faults);
  ~Replicas();

  // Each strikes any one of them.
  void Crash();
  void Freeze();
  void StepClock();
  // Without an election, another runs beside the first for a while, as in a careless rollout.
  void Overlap();

  // Replaces all of them, with no fault.
  void Restart();

 private:
  struct Process;

  void Start(size_t slot, absl::Duration delay);
  void Kill(size_t slot);

  World& world_;
  const NetworkFaults& faults_;
  const config::Config config_;
  const size_t wanted_;
  std::vector<absl::Duration> clock_errors_;  // They outlast a restart.
  std::vector<std::unique_ptr<Process>> processes_;
};

}  // namespace spark_operator::simulator
