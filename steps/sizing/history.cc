#include "steps/sizing/history.h"

#include <algorithm>

namespace spark_operator::steps {

SizingHistory WithRun(SizingHistory history, PastRun run) {
  std::vector<PastRun>& runs = history.runs;
  const auto is_same = [&](const PastRun& other) { return other.uid == run.uid && other.attempt == run.attempt; };
  if (std::ranges::any_of(runs, is_same)) return history;
  // By time, so that a run which was dropped and is then added again is dropped again.
  const auto place = std::ranges::upper_bound(runs, run.ended, {}, &PastRun::ended);
  runs.insert(place, std::move(run));
  if (runs.size() > kMaxPastRuns) runs.erase(runs.begin(), runs.end() - kMaxPastRuns);
  return history;
}

}  // namespace spark_operator::steps
