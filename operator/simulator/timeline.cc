#include "operator/simulator/timeline.h"

#include <ranges>

#include "absl/strings/str_format.h"

namespace spark_operator::simulator {

Timeline::Timeline(uint64_t seed) : engine_(seed) { simulated_host = this; }
Timeline::~Timeline() { simulated_host = nullptr; }

void Timeline::After(absl::Duration delay, std::function<void()> action) {
  if (delay != absl::InfiniteDuration())
    events_.emplace(now_ + std::max(delay, absl::ZeroDuration()), std::move(action));
}

void Timeline::On(const std::weak_ptr<Machine>& machine, absl::Duration delay, std::function<void()> action) {
  After(delay, [this, machine, action = std::move(action)]() mutable {
    const std::shared_ptr<Machine> alive = machine.lock();
    if (!alive) return;
    if (now_ < alive->frozen_until) return On(machine, alive->frozen_until - now_, std::move(action));
    running_ = machine;
    action();
    alive->run_ready_work();
    running_.reset();
  });
}

void Timeline::RunFor(absl::Duration duration) {
  const absl::Time end = now_ + duration;
  while (!events_.empty() && events_.begin()->first <= end) {
    const auto event = events_.extract(events_.begin());
    now_ = event.key();
    event.mapped()();
  }
  now_ = end;
}

absl::Duration Timeline::Between(double least_seconds, double most_seconds) {
  const auto micros = [](double seconds) { return static_cast<int64_t>(seconds * 1e6); };
  return absl::Microseconds(micros(least_seconds) + Below(micros(most_seconds - least_seconds) + 1));
}

void Timeline::Trace(std::string line) {
  if (is_tracing_) trace_.emplace_back(now_, std::move(line));
}

std::string Timeline::TraceAbout(std::string_view subject, size_t max_lines) const {
  std::string text;
  std::map<std::string_view, int> repeats;
  for (const auto& [at, line] : std::views::reverse(trace_)) {
    if ((!line.contains(subject) && !line.starts_with("fault")) || ++repeats[line] > 3) continue;
    if (max_lines-- == 0) break;
    text.insert(0, absl::StrFormat("%9.3f  %s\n", absl::ToDoubleSeconds(at - kStart), line));
  }
  return text;
}

size_t Timeline::TraceDigest() const {
  size_t digest = 0;
  for (const auto& [at, line] : trace_) digest = digest * 31 + std::hash<std::string>()(line) + absl::ToUnixMicros(at);
  return digest;
}

absl::Time Timeline::Wall() {
  const std::shared_ptr<Machine> machine = running_.lock();
  return machine ? now_ + machine->clock_error : now_;
}

// No alarm rings at once, or work that asks to run again now would keep time from passing.
void Timeline::SetAlarm(absl::Duration delay, std::function<void()> ring) {
  On(running_, std::max(delay, absl::Microseconds(1)), std::move(ring));
}

}  // namespace spark_operator::simulator
