#include "steps/executors.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace spark_operator::steps {
namespace {

constexpr size_t kMaxBytes = 48 << 10;
constexpr size_t kEntryOverheadBytes = 16;

// Spark deletes the executors that it has no more use for, so going is no failure in itself.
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
    bytes += entry->first.size() + kEntryOverheadBytes;
    if (++count > limit || (!entry->second.live() && bytes > kMaxBytes)) executors.erase(entry);
  }
}

}  // namespace

void TrackExecutors(Status& status, const Executors& seen, size_t limit) {
  if (status.history.empty() || PhaseOf(status.current().state) == Phase::kInitializing) return;
  for (const auto& [name, executor] : seen) {
    if (Executor& listed = status.executors[name]; !listed.ended()) listed = executor;
  }
  const Executor::State vanished = StateOfVanished(status);
  for (auto& [name, listed] : status.executors) {
    if (listed.state == Executor::State::kUnknown || (listed.live() && !seen.contains(name))) listed.state = vanished;
  }
  Bound(status.executors, limit);
}

}  // namespace spark_operator::steps
