#include "steps/application/live/executors.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

constexpr size_t kMaxBytes = 48 << 10;
constexpr size_t kMaxCountedRanges = 600;
constexpr size_t kExecutorOverheadBytes = 16;

// Spark deletes the executors that it no longer needs, so a vanished one takes the application's outcome.
Executor::State StateOfVanished(const Status& status) {
  const Entry* ending = CurrentEnding(status);
  if (ending == nullptr || IsInterruption(ending->state)) return Executor::State::kUnknown;
  return ending->state == State::kSucceeded ? Executor::State::kCompleted : Executor::State::kFailed;
}

// The order must not depend on what was listed before, or the list would never settle.
void Bound(Executors& executors, size_t limit) {
  std::vector<Executors::iterator> order;
  order.reserve(executors.size());
  for (auto entry = executors.begin(); entry != executors.end(); ++entry) order.push_back(entry);
  // Names end in a rising number, so a longer name is a later one.
  std::ranges::sort(order, std::ranges::greater(), [](const Executors::iterator& entry) {
    return std::tuple(entry->second.live(), entry->first.size(), std::string_view(entry->first));
  });
  size_t count = 0;
  size_t bytes = 0;
  for (const Executors::iterator& entry : order) {
    bytes += entry->first.size() + kExecutorOverheadBytes;
    if (++count > limit || (!entry->second.live() && bytes > kMaxBytes)) executors.erase(entry);
  }
}

// False if a range has it already.
bool AddId(std::vector<IdRange>& ranges, int64_t id) {
  const auto next = std::ranges::lower_bound(ranges, id, {}, &IdRange::last);
  if (next != ranges.end() && next->first <= id) return false;
  ranges.insert(next, {id, id});
  return true;
}

// Joins neighbours. If too many remain, it also closes the lowest gaps in which no pod is left that could fail: Spark's
// ids only rise, so none will come there.
void JoinRanges(std::vector<IdRange>& ranges, std::vector<int64_t> unfailed) {
  const auto join = [&](const auto& may_close_gap) {
    std::vector<IdRange> joined;
    for (const IdRange& range : ranges) {
      if (!joined.empty() && may_close_gap(joined.back().last, range.first)) {
        joined.back().last = range.last;
      } else {
        joined.push_back(range);
      }
    }
    ranges = std::move(joined);
  };
  join([](int64_t below, int64_t above) { return below + 1 == above; });
  std::ranges::sort(unfailed);
  size_t count = ranges.size();
  join([&](int64_t below, int64_t above) {
    const auto next = std::ranges::upper_bound(unfailed, below);
    if (count <= kMaxCountedRanges || (next != unfailed.end() && *next < above)) return false;
    --count;
    return true;
  });
}

}  // namespace

void TrackExecutors(Status& status, const Executors& seen, size_t limit) {
  if (status.phase() == Phase::kInitializing) return;
  for (const auto& [name, executor] : seen) {
    if (Executor& listed = status.executors[name]; !listed.ended()) listed = executor;
  }
  const Executor::State vanished = StateOfVanished(status);
  for (auto& [name, listed] : status.executors) {
    if (listed.state == Executor::State::kUnknown || (listed.live() && !seen.contains(name))) listed.state = vanished;
  }
  Bound(status.executors, limit);
}

ExecutorFailures WithFailures(ExecutorFailures known, std::vector<FailedExecutor> seen, std::vector<int64_t> unfailed) {
  std::ranges::sort(seen, {}, [](const FailedExecutor& each) { return std::tie(each.at, each.id); });
  const int64_t before = known.count;
  for (const FailedExecutor& each : seen) {
    if (!AddId(known.counted, each.id)) continue;
    ++known.count;
    if (each.cause.reason == Reason::kOOMKilled || each.cause.reason == Reason::kOutOfMemory) ++known.out_of_memory;
    known.last = Shortened(each.cause);
  }
  if (known.count != before) JoinRanges(known.counted, std::move(unfailed));
  return known;
}

void ExcuseFailuresOfShutdown(Snapshot& in) {
  if (!in.driver || !in.driver->pod.deletion) return;
  const absl::Time began = in.driver->pod.deletion->began;
  std::erase_if(in.failed_executors, [&](const FailedExecutor& each) { return each.at.value_or(began) >= began; });
}

std::optional<Request> ResizeStep(const Snapshot& in) {
  if (in.status.phase() == Phase::kTerminated) return std::nullopt;
  request::ResizeExecutors resize;
  for (const UndersizedExecutor& executor : in.undersized_executors) {
    if (!executor.resize_was_refused) resize.pods.push_back({executor.name, executor.wanted_limit});
  }
  if (resize.pods.empty()) return std::nullopt;
  return resize;
}

}  // namespace spark_operator::steps
