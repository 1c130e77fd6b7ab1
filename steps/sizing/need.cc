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

constexpr int64_t kSizeGrain = 32;

double FractionOf(const Trial& trial) {
  const int64_t usable = trial.launched.heap - kSparkReserve;
  if (trial.peaks.pool == 0 || usable <= 0) return kDefaultFraction;
  return std::clamp(static_cast<double>(trial.peaks.pool) / static_cast<double>(usable), kLeastFraction, 1.0);
}

// Zero if it is not known.
int64_t ResidentBesideHeap(const Trial& trial) {
  const observers::MemoryPeaks& peaks = trial.peaks;
  // Heap that was never used is not resident.
  const int64_t heap = peaks.heap > 0 ? std::min(peaks.heap, trial.launched.heap) : trial.launched.heap;
  const int64_t jvm = peaks.jvm_resident > 0 ? std::max<int64_t>(peaks.jvm_resident - heap, 1) : 0;
  return jvm + peaks.python_resident;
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
  int64_t heap = 0;
  std::string evidence;
  const auto ask = [&](int64_t asked, int64_t figure, const char* what) {
    if (asked <= heap) return;
    heap = asked;
    evidence = absl::StrCat("used at most ", figure, " MiB ", what);
  };
  int64_t resident = 0;
  bool knows_resident = false;
  for (const Trial& trial : trials) {
    if (!trial.is_measured()) continue;
    const observers::MemoryPeaks& peaks = trial.peaks;
    ask(kSparkReserve + Scaled(trial.working_set(), kHeadroom / FractionOf(trial)), trial.working_set(),
        "for execution and storage");
    ask(Scaled(peaks.live_heap, trial.runs_tasks ? kRoomOverLiveHeap : kDriverRoomOverLiveHeap), peaks.live_heap,
        "of live heap");
    // Spark accounts for little of what a driver holds, so the peak is the only bound left.
    if (!trial.runs_tasks && peaks.live_heap == 0) ask(Scaled(peaks.heap, kHeadroom), peaks.heap, "of heap");
    resident = std::max(resident, ResidentBesideHeap(trial));
    knows_resident |= peaks.jvm_resident > 0;
  }
  heap = std::max(RoundedUp(heap), std::min(kSmallestHeap, written.heap));
  const int64_t usual = std::max(kDefaultOverhead, Scaled(heap, kDefaultOverheadShare));
  const int64_t least = knows_resident ? std::min(usual, written.overhead) : written.overhead;
  const int64_t measured = Scaled(resident, kResidentHeadroom) - written.other;
  return {{heap, measured > least ? RoundedUp(measured) : least, written.other}, evidence};
}

int64_t PoolAt(const Trial& trial, int64_t heap) { return Scaled(heap - kSparkReserve, FractionOf(trial)); }

bool HasFallen(Trials earlier, Trials recent) {
  if (std::ranges::count_if(recent, &Trial::is_evidence) < kRecentRuns / 2) return false;
  return FigureHasFallen(earlier, recent, &Trial::input, kLeastTellingInput) ||
         FigureHasFallen(earlier, recent, &Trial::working_set, kLeastTellingWorkingSet);
}

int64_t RoundedUp(int64_t mebibytes) { return (mebibytes + kSizeGrain - 1) / kSizeGrain * kSizeGrain; }

}  // namespace spark_operator::steps::sizing
