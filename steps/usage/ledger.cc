#include "steps/usage/ledger.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace spark_operator::steps {
namespace {

// Retired pods are kept whole for a while, because a list that trails a deletion can bring one back.
constexpr size_t kMaxRetired = 64;
constexpr double kSecondsPerHour = 3600;

double Rounded(double value, double decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

Reservation Rounded(const Reservation& amounts) {
  return {Rounded(amounts.core_seconds, 3), Rounded(amounts.gib_seconds, 3)};
}

// Four decimals, or six significant digits if that is more, since a short job costs a fraction of a cent.
double RoundedCost(double cost) {
  return cost > 0 ? Rounded(cost, std::clamp(5 - std::floor(std::log10(cost)), 4.0, 12.0)) : 0;
}

Reservation LargerOfEach(const Reservation& a, const Reservation& b) {
  return {std::max(a.core_seconds, b.core_seconds), std::max(a.gib_seconds, b.gib_seconds)};
}

Reservation Excess(const Reservation& amounts, const Reservation& over) {
  return LargerOfEach({amounts.core_seconds - over.core_seconds, amounts.gib_seconds - over.gib_seconds}, {});
}

int64_t MostExecutorsAtOnce(MeteredPods pods) {
  std::vector<std::pair<absl::Time, int>> changes;
  for (const MeteredPod& pod : pods) {
    if (!pod.is_executor || pod.lifetime.bound >= pod.lifetime.ended) continue;
    changes.emplace_back(pod.lifetime.bound, 1);
    changes.emplace_back(pod.lifetime.ended, -1);
  }
  std::ranges::sort(changes);  // At the same time, ends come first.
  int64_t live = 0;
  int64_t most = 0;
  for (const auto& [time, change] : changes) most = std::max(most, live += change);
  return most;
}

}  // namespace

// The margin also covers an end that one process saw, and that the next has only from a timestamp.
bool HasAllOf(const Usage& usage, const MeteredPod& pod) {
  return usage.counted_until && pod.lifetime.ended <= *usage.counted_until + kFinalPhaseFollowsAfter;
}

void Ledger::Follow(const StoredUsage& stored) {
  const std::optional<absl::Time>& until = stored.usage.counted_until;
  const bool is_anothers = until && until != start_.counted_until && *until < writes_since_;
  if (std::exchange(has_started_, true) && !is_anothers) return;
  start_ = stored.usage;
  start_.has_gap = start_.has_gap || (!until && stored.has_ended_attempt);
  started_with_live_driver_ = stored.has_live_driver;
  priced_ = start_.total;
  priced_cost_ = start_.cost;
  TakeIncrease(start_);
}

void Ledger::Retire(MeteredPod pod, absl::Time now) {
  if (pod.is_executor && !pod.lifetime.was_bound()) return;
  if (!pod.lifetime.has_ended()) pod.lifetime.ended = now;
  std::erase_if(retired_, [&](const MeteredPod& each) { return each.id == pod.id; });
  retired_.push_back(pod);
}

void Ledger::NoteOutage(absl::Time now) { watched_since_ = now; }

bool Ledger::IsFull() const { return retired_.size() >= kMaxRetired; }

void Ledger::Compact(MeteredPods present) {
  const std::vector<MeteredPod> pods = WithRetired(present);
  start_.most_executors = std::max(start_.most_executors, MostExecutorsAtOnce(pods));
  start_.has_gap = HasGap(pods);
  // The last driver stays, since one that the watch cannot see is retired again at each count.
  const auto driver = std::ranges::find_last(retired_, false, &MeteredPod::is_executor);
  if (!driver.empty()) std::ranges::rotate(driver, driver.begin() + 1);
  const auto oldest = std::span(retired_).first(retired_.size() / 2);
  for (const MeteredPod& pod : oldest) {
    if (!std::ranges::contains(present, pod.id, &MeteredPod::id)) Add(pod, pod.lifetime.ended, start_);
  }
  retired_.erase(retired_.begin(), retired_.begin() + std::ssize(oldest));
}

void Ledger::Settle(MeteredPods present, const Prices& prices, absl::Time now) {
  const Usage usage = Count({}, present, prices, now);
  priced_ = LargerOfEach(priced_, usage.total);
  priced_cost_ = usage.cost;
}

Usage Ledger::Count(const Usage& stored, MeteredPods present, const Prices& prices, absl::Time now) const {
  const std::vector<MeteredPod> pods = WithRetired(present);
  Usage sum = start_;
  for (const MeteredPod& pod : pods) Add(pod, now, sum);
  Usage usage = stored;
  usage.total = LargerOfEach(stored.total, Rounded(sum.total));
  usage.executors = LargerOfEach(stored.executors, Rounded(sum.executors));
  usage.most_executors = std::max({stored.most_executors, start_.most_executors, MostExecutorsAtOnce(pods)});
  usage.cost = std::max(stored.cost, CostOf(usage.total, prices));
  usage.counted_until = std::max(stored.counted_until.value_or(now), now);
  usage.has_gap = stored.has_gap || HasGap(pods);
  return usage;
}

void Ledger::NoteWrite(absl::Time time) { writes_since_ = std::min(writes_since_, time); }

UsageIncrease Ledger::TakeIncrease(const Usage& usage) {
  const UsageIncrease increase = {Excess(usage.total, taken_),
                                  usage.cost.transform([&](double cost) { return std::max(cost - taken_cost_, 0.0); })};
  taken_ = LargerOfEach(taken_, usage.total);
  taken_cost_ = std::max(taken_cost_, usage.cost.value_or(0));
  return increase;
}

std::vector<MeteredPod> Ledger::WithRetired(MeteredPods present) const {
  std::vector<MeteredPod> pods(present.begin(), present.end());
  for (const MeteredPod& pod : retired_) {
    if (!std::ranges::contains(present, pod.id, &MeteredPod::id)) pods.push_back(pod);
  }
  return pods;
}

void Ledger::Add(const MeteredPod& pod, absl::Time now, Usage& usage) const {
  const absl::Time from = std::max(pod.lifetime.bound, start_.counted_until.value_or(absl::InfinitePast()));
  const absl::Time to = pod.lifetime.ended <= now + kFinalPhaseFollowsAfter ? pod.lifetime.ended : now;
  if (from >= to || HasAllOf(start_, pod)) return;
  const double seconds = absl::ToDoubleSeconds(to - from);
  const auto add_to = [&](Reservation& amounts) {
    amounts.core_seconds += seconds * static_cast<double>(pod.requests.millicores) / 1000;
    amounts.gib_seconds += seconds * static_cast<double>(pod.requests.mebibytes) / 1024;
  };
  add_to(usage.total);
  if (pod.is_executor) add_to(usage.executors);
}

// Executors come and go only while a driver is on a node.
bool Ledger::HasGap(MeteredPods pods) const {
  if (start_.has_gap) return true;
  if (start_.counted_until.value_or(absl::InfinitePast()) >= watched_since_) return false;
  auto drivers = pods | std::views::filter([](const MeteredPod& pod) { return !pod.is_executor; });
  if (drivers.empty()) return started_with_live_driver_;
  return std::ranges::any_of(drivers, [&](const MeteredPod& driver) {
    return driver.lifetime.bound < watched_since_ && (started_with_live_driver_ || !HasAllOf(start_, driver));
  });
}

std::optional<double> Ledger::CostOf(const Reservation& total, const Prices& prices) const {
  const Reservation unpriced = Excess(total, priced_);
  // A job that ended before there were prices must not seem to have been free.
  if (!prices.any() || (unpriced == Reservation() && total != Reservation())) return priced_cost_;
  const double per_hour =
      unpriced.core_seconds * prices.core_hour.value_or(0) + unpriced.gib_seconds * prices.gib_hour.value_or(0);
  return RoundedCost(priced_cost_.value_or(0) + per_hour / kSecondsPerHour);
}

}  // namespace spark_operator::steps
