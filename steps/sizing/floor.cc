#include "steps/sizing/floor.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "steps/sizing/need.h"

namespace spark_operator::steps::sizing {
namespace {

// For a run that spilled more than its whole heap, which one step would not cure.
constexpr double kLongStep = 2;

struct Trouble {
  PodMemory floor;
  std::string cause;
};

// A kill does not say whether the heap or the rest was short, so both grow.
PodMemory AfterExhaustion(const PodMemory& from) {
  return {RoundedUp(Scaled(from.heap, kStep)), RoundedUp(Scaled(from.overhead, kStep)), from.other};
}

PodMemory AfterPressure(const Trial& trial) {
  PodMemory to = trial.launched;
  to.heap = RoundedUp(Scaled(to.heap, trial.overflow > to.heap ? kLongStep : kStep));
  return to;
}

// Want of memory can also show as a timeout or a lost executor. A size is blamed for such a failure once it has failed
// both before and after a larger one succeeded.
bool FailsOnlyWhenSmall(Trials trials, size_t index, const PodMemory& written) {
  const int64_t total = trials[index].launched.total();
  if (trials[index].succeeded || total >= written.total()) return false;
  const auto clears = [&](const Trial& trial) { return trial.succeeded && trial.launched.total() <= total; };
  if (std::ranges::any_of(trials.subspan(index), clears)) return false;
  bool larger_succeeded = false;
  for (const Trial& earlier : trials.first(index) | std::views::reverse) {
    if (clears(earlier)) break;
    if (!earlier.succeeded && larger_succeeded && earlier.launched.total() <= total) return true;
    larger_succeeded |= earlier.succeeded;
  }
  return false;
}

std::optional<Trouble> TroubleOf(Trials trials, size_t index, const PodMemory& written) {
  const Trial& trial = trials[index];
  const std::string at = absl::StrCat(" at ", trial.launched.total(), " MiB");
  if (trial.ran_out_of_memory) {
    const auto cured = [&](const Trial& later) {
      return later.was_raised && later.succeeded && later.launched.total() > trial.launched.total();
    };
    // A size that a retry has proved is better than a guess.
    const bool is_cured = std::ranges::any_of(trials.subspan(index), cured);
    return Trouble{is_cured ? trial.launched : AfterExhaustion(trial.launched), "ran out of memory" + at};
  }
  if (trial.overflow > 0)
    return Trouble{AfterPressure(trial), absl::StrCat("spilled or evicted ", trial.overflow, " MiB", at)};
  if (trial.gc_percent > 0)
    return Trouble{AfterPressure(trial), absl::StrCat("spent ", trial.gc_percent, "% of the time in GC", at)};
  if (trial.was_raised && trial.succeeded)
    return Trouble{trial.launched, "succeeded" + at + " after running out of memory with less"};
  if (FailsOnlyWhenSmall(trials, index, written))
    return Trouble{AfterExhaustion(trial.launched), "failed repeatedly" + at + " and succeeded with more"};
  return std::nullopt;
}

// A run that failed has seen only part of its input, so the next success stands in for it.
bool IsOutgrown(Trials trials, size_t index) {
  if (trials[index].is_recent()) return false;
  const Trials since = trials.subspan(index);
  const auto whole = std::ranges::find_if(since, &Trial::is_evidence);
  return whole != since.end() && HasFallen({&*whole, 1}, RecentOf(trials));
}

}  // namespace

std::optional<Floor> FloorOf(Trials trials, const PodMemory& written) {
  std::optional<Floor> floor;
  PodMemory after_shrinking;
  int64_t highest = 0;
  for (size_t index = 0; index < trials.size(); ++index) {
    const Trial& trial = trials[index];
    const std::optional<Trouble> trouble = TroubleOf(trials, index, written);
    if (!trouble || IsOutgrown(trials, index)) continue;
    if (!floor) floor.emplace();
    const int64_t total = trial.launched.total();
    PodMemory& covered = total < written.total() ? after_shrinking : floor->memory;
    covered = Covering(covered, trouble->floor);
    if (total < written.total()) floor->age = trial.age;
    if (trial.was_raised && trial.succeeded) floor->found = std::max(floor->found, total);
    if (trial.ran_out_of_memory) floor->exhausted = std::max(floor->exhausted, total);
    if (total >= highest) floor->cause = trouble->cause;
    highest = std::max(highest, total);
  }
  // A step back from a shrunk size ends at the written one, which is the size that the user vouches for.
  if (floor)
    floor->memory = Covering(floor->memory, after_shrinking.total() < written.total() ? after_shrinking : written);
  return floor;
}

Trials RecentOf(Trials trials) { return {std::ranges::find_if(trials, &Trial::is_recent), trials.end()}; }

PodMemory Covering(const PodMemory& a, const PodMemory& b) {
  return {std::max(a.heap, b.heap), std::max(a.overhead, b.overhead), std::max(a.other, b.other)};
}

}  // namespace spark_operator::steps::sizing
