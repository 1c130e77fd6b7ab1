#include "steps/sizing/need.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "absl/strings/str_cat.h"

namespace spark_operator::steps::sizing {
namespace {

// Spark's pool is spark.memory.fraction of the heap less a reserve.
constexpr int64_t kSparkReserve = 300;
constexpr double kDefaultFraction = 0.6;
constexpr double kLeastFraction = 0.05;

// A collector needs room beside what is live.
constexpr double kRoomOverLiveHeap = 1.4;
// What a driver collects or broadcasts may come and go between two collections, and its death ends the job.
constexpr double kDriverRoomOverLiveHeap = 2;

// Spark's own default overhead.
constexpr int64_t kDefaultOverhead = 384;
constexpr double kDefaultOverheadShare = 0.1;
// Resident memory beside the heap is mostly code and threads, and so varies less than data does.
constexpr double kResidentHeadroom = 1.2;

// A fall to this share is more than noise, and more than the step by which a floor stands over a size that failed.
constexpr double kFallenShare = 0.6;
// Inputs are known to the MiB. Tasks take execution memory in pages of up to 64 MiB, whose size follows the heap's.
constexpr int64_t kLeastTellingInput = 4;
constexpr int64_t kLeastTellingWorkingSet = 256;

// Of another run's figure, given the noise between runs.
constexpr double kAboutAsMuch = 0.85;

constexpr int64_t kSizeGrain = 32;

// The worst of one sort of figure, and the heap that it asks for.
struct Claim {
  const char* what;
  int64_t figure = 0;
  int64_t heap = 0;

  void Add(int64_t other_figure, int64_t other_heap) {
    figure = std::max(figure, other_figure);
    heap = std::max(heap, other_heap);
  }
};

double FractionOf(const Trial& trial) {
  const int64_t usable = trial.launched.heap - kSparkReserve;
  if (trial.peaks.pool == 0 || usable <= 0) return kDefaultFraction;
  return std::clamp(Ratio(trial.peaks.pool, usable), kLeastFraction, 1.0);
}

// Zero if it is not known.
int64_t ResidentBesideHeap(const Trial& trial) {
  const observers::MemoryPeaks& peaks = trial.peaks;
  // Heap that was never used is not resident.
  const int64_t heap = peaks.heap > 0 ? std::min(peaks.heap, trial.launched.heap) : trial.launched.heap;
  const int64_t jvm = peaks.jvm_resident > 0 ? std::max<int64_t>(peaks.jvm_resident - heap, 1) : 0;
  return jvm + peaks.python_resident;
}

// A collection leaves the garbage in the old generation, of which a larger heap holds more. A later run that did as
// much work with a smaller heap, and left it about as full, shows that the difference was garbage.
int64_t LiveHeapOf(Trials trials, size_t index) {
  const Trial& trial = trials[index];
  const auto fullness = [](const Trial& run) { return Ratio(run.peaks.live_heap, run.launched.heap); };
  int64_t live = trial.peaks.live_heap;
  for (const Trial& later : trials.subspan(index + 1)) {
    if (!later.is_evidence() || later.was_pressed() || later.launched.heap >= trial.launched.heap) continue;
    if (later.input < Scaled(trial.input, kAboutAsMuch) || fullness(later) < kAboutAsMuch * fullness(trial)) continue;
    live = std::min(live, later.peaks.live_heap);
  }
  return live;
}

template <typename Figure>
std::vector<int64_t> SortedFigures(Trials trials, Figure figure) {
  std::vector<int64_t> figures;
  for (const Trial& trial : trials)
    if (trial.is_measured()) figures.push_back(std::invoke(figure, trial));
  std::ranges::sort(figures);
  return figures;
}

template <typename Figure>
bool FigureHasFallen(Trials earlier, Trials recent, Figure figure, int64_t least_telling) {
  const std::vector<int64_t> before = SortedFigures(earlier, figure);
  const std::vector<int64_t> now = SortedFigures(recent, figure);
  if (before.empty() || now.empty()) return false;
  // The median as well as the worst, since one outlier among the earlier runs is no fall.
  const int64_t usual = before[before.size() / 2];
  return usual >= least_telling && now[now.size() / 2] <= Scaled(usual, kFallenShare) &&
         now.back() <= Scaled(before.back(), kFallenShare);
}

}  // namespace

Need NeedOf(Trials trials, const PodMemory& written) {
  Claim on_pool = {"for execution and storage"};
  Claim on_live = {"of live heap"};
  Claim on_peak = {"of heap"};
  int64_t resident = 0;
  bool knows_resident = false;
  for (size_t index = 0; index < trials.size(); ++index) {
    const Trial& trial = trials[index];
    if (!trial.is_measured()) continue;
    const int64_t for_pool = kSparkReserve + Scaled(trial.working_set(), kHeadroom / FractionOf(trial));
    if (trial.runs_tasks || for_pool > kSmallestHeap || trial.peaks.heap == 0)
      on_pool.Add(trial.working_set(), for_pool);
    // The other figures include garbage, which fills any heap. So they never ask for more than the job was given.
    const int64_t given = std::max(written.heap, trial.launched.heap);
    const int64_t live = LiveHeapOf(trials, index);
    on_live.Add(live, std::min(given, Scaled(live, trial.runs_tasks ? kRoomOverLiveHeap : kDriverRoomOverLiveHeap)));
    // Spark accounts for little of what a driver holds, so the peak is the only bound left.
    if (!trial.runs_tasks && live == 0)
      on_peak.Add(trial.peaks.heap, std::min(given, Scaled(trial.peaks.heap, kHeadroom)));
    resident = std::max(resident, ResidentBesideHeap(trial));
    knows_resident |= trial.peaks.jvm_resident > 0;
  }
  const Claim largest = std::ranges::max({on_pool, on_live, on_peak}, {}, &Claim::heap);
  const std::string evidence = absl::StrCat("used at most ", largest.figure, " MiB ", largest.what);
  const int64_t heap = std::max(RoundedUp(largest.heap), std::min(kSmallestHeap, written.heap));
  const int64_t usual = std::max(kDefaultOverhead, Scaled(heap, kDefaultOverheadShare));
  const int64_t least = knows_resident ? std::min(usual, written.overhead) : written.overhead;
  const int64_t measured = Scaled(resident, kResidentHeadroom) - written.other;
  if (measured <= least) return {{heap, least, written.other}, evidence};
  return {{heap, RoundedUp(measured), written.other},
          absl::StrCat(evidence, " and ", resident, " MiB beside the heap")};
}

int64_t PoolAt(const Trial& trial, int64_t heap) { return Scaled(heap - kSparkReserve, FractionOf(trial)); }

bool HasFallen(Trials earlier, Trials recent) {
  if (std::ranges::count_if(recent, &Trial::is_evidence) < kRecentRuns / 2) return false;
  return FigureHasFallen(earlier, recent, &Trial::input, kLeastTellingInput) ||
         FigureHasFallen(earlier, recent, &Trial::working_set, kLeastTellingWorkingSet);
}

int64_t RoundedUp(int64_t mebibytes) { return (mebibytes + kSizeGrain - 1) / kSizeGrain * kSizeGrain; }

}  // namespace spark_operator::steps::sizing
