// Virtual time and chance. Everything in a simulation happens as an event here, so a seed decides all of it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>

#include "operator/async/host.h"

namespace spark_operator::simulator {

// Where one operator process runs.
struct Machine {
  std::function<void()> run_ready_work;
  absl::Duration clock_error;
  absl::Time frozen_until = absl::InfinitePast();
};

// While it exists, it is the host of all code in this process.
class Timeline : public SimulatedHost {
 public:
  static constexpr absl::Time kStart = absl::FromUnixSeconds(1'767'268'800);

  explicit Timeline(uint64_t seed);
  ~Timeline() override;

  // The true time, which is also the API server's.
  absl::Time now() const { return now_; }

  void After(absl::Duration delay, std::function<void()> action);
  // The action waits while the machine is frozen, and is dropped once it is gone.
  void On(const std::weak_ptr<Machine>& machine, absl::Duration delay, std::function<void()> action);
  void RunFor(absl::Duration duration);

  // These avoid the standard distributions, whose results differ between libraries.
  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int64_t count) { return Below(count) == 0; }
  absl::Duration Between(double least_seconds, double most_seconds);

  void Trace(std::string line);
  void EndTrace() { is_tracing_ = false; }
  // The latest lines that mention `subject`, or that are about faults. None is shown more than three times.
  std::string TraceAbout(std::string_view subject, size_t max_lines) const;
  // Differs between two runs if any line does.
  size_t TraceDigest() const;

  absl::Time Steady() override { return absl::UnixEpoch() + (now_ - kStart) + absl::Hours(1); }
  absl::Time Wall() override;
  uint64_t Random() override { return engine_(); }
  void SetAlarm(absl::Duration delay, std::function<void()> ring) override;

 private:
  std::mt19937_64 engine_;
  absl::Time now_ = kStart;
  std::multimap<absl::Time, std::function<void()>> events_;  // Those of one moment keep their order.
  std::weak_ptr<Machine> running_;
  bool is_tracing_ = true;
  std::deque<std::pair<absl::Time, std::string>> trace_;
};

}  // namespace spark_operator::simulator
