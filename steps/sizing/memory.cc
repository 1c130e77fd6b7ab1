#include "steps/sizing/memory.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "steps/sizing/floor.h"
#include "steps/sizing/need.h"

namespace spark_operator::steps::sizing {
namespace {

// Between these shares of the present size, a need changes nothing. Growing takes less, as it uses up headroom.
constexpr double kShrinkBelow = 0.88;
constexpr double kGrowAbove = 1.08;
// How far below the only size that was ever tried a recommendation may lie: to a fifth.
constexpr int64_t kMostUntriedSteps = 4;
// After so many failures in a row at a shrunk size, of whatever cause, the written size gets its turn.
constexpr size_t kFailuresToGiveWay = 2;
constexpr int64_t kOldestAge = kMaxPastRuns - 1;
// A run of this age may leave the history before the next launch, since one application can add several attempts.
constexpr int64_t kLeavingAge = kOldestAge - 2;
// Spark refuses less. Only maxMemory leads here from kSmallestHeap.
constexpr int64_t kSparkLeastHeap = 450;

constexpr char kHeldReason[] = "less was too little before and the job has not become smaller";

// The history forgets, so a floor lives on in the sizes that were launched: see IsHeld. Runs at the written size cannot
// carry one, as mode Recommend launches the same. This pod of equal total can.
PodMemory HeldAsWritten(const PodMemory& written) {
  const int64_t moved = written.heap > kSmallestHeap || written.overhead == 0 ? 1 : -1;
  return {written.heap - moved, written.overhead + moved, written.other};
}

bool IsWorthShrinking(const PodMemory& from, const PodMemory& to) {
  return to.total() - to.other < Scaled(from.total() - from.other, kShrinkBelow);
}

// The size from which the next step is taken. Failed and unmeasured runs take none.
PodMemory PresentSize(Trials trials, const PodMemory& written) {
  const auto newest_first = trials | std::views::reverse;
  if (const auto run = std::ranges::find_if(newest_first, &Trial::is_evidence);
      run != newest_first.end() && run->is_recent())
    return run->chosen;
  if (const auto run = std::ranges::find_if(newest_first, &Trial::succeeded); run != newest_first.end())
    return run->chosen;
  return written;
}

Trials OlderOf(Trials trials) { return trials.first(trials.size() - RecentOf(trials).size()); }

bool JustifyShrinking(Trials trials, const PodMemory& from, const PodMemory& written) {
  return std::ranges::any_of(trials, &Trial::is_evidence) && std::ranges::none_of(trials, &Trial::was_pressed) &&
         IsWorthShrinking(from, NeedOf(trials, written).memory);
}

// A size that was kept through all recent runs, although the runs before them already measured as small, was kept by a
// floor whose cause has left the history. It stays until the job becomes much smaller.
bool IsHeld(Trials trials, const PodMemory& present, const PodMemory& written) {
  if (present == written) return false;
  if (present == HeldAsWritten(written)) return !HasFallen(OlderOf(trials), RecentOf(trials));
  size_t first = trials.size();
  while (first > 0 && (trials[first - 1].chosen == present || !trials[first - 1].succeeded)) --first;
  const Trials older = OlderOf(trials.subspan(first));
  return JustifyShrinking(older, present, written) && !HasFallen(older, RecentOf(trials));
}

// One, unless recommendations are not being applied: then each run that agrees adds a step.
int64_t StepsAllowed(Trials trials, const PodMemory& written) {
  const auto is_as_written = [&](const Trial& trial) { return trial.launched == written; };
  if (!std::ranges::all_of(trials, is_as_written) || !JustifyShrinking(trials, written, written)) return 1;
  return std::min<int64_t>(kMostUntriedSteps, std::ranges::count_if(trials, &Trial::is_evidence));
}

PodMemory SteppedDown(const PodMemory& from, const PodMemory& goal, int64_t steps) {
  const double share = std::pow(kStep, -static_cast<double>(steps));
  const auto down = [&](int64_t size) { return std::min(size, RoundedUp(Scaled(size, share))); };
  PodMemory to = Covering(goal, {down(from.heap), down(from.overhead), from.other});
  // An overhead that must grow takes its share from the heap as well, or the step might lead nowhere.
  if (to.overhead > from.overhead) to.heap = std::max(goal.heap, to.heap - (to.overhead - from.overhead));
  return to;
}

bool KeepsFailing(Trials trials, const PodMemory& written) {
  if (trials.size() < kFailuresToGiveWay) return false;
  const Trials last = trials.last(kFailuresToGiveWay);
  return std::ranges::none_of(last, &Trial::succeeded) &&
         std::ranges::any_of(trials, [&](const Trial& trial) { return trial.launched.total() < written.total(); });
}

// Before the bounds.
MemoryChoice WantedMemory(Trials trials, const PodMemory& written, const std::optional<Floor>& floor) {
  const PodMemory launched = PresentSize(trials, written);
  const PodMemory present = launched == HeldAsWritten(written) ? written : launched;
  const Trials recent = RecentOf(trials);
  MemoryChoice choice = {present, present == written ? "" : "it succeeded with that and was not measured"};
  if (floor) choice.why = "it " + floor->cause;
  if (std::ranges::any_of(recent, &Trial::is_evidence)) {
    const Need need = NeedOf(recent, written);
    const PodMemory goal = floor ? Covering(need.memory, floor->memory) : need.memory;
    choice.why = absl::StrCat("it ", floor && goal != need.memory ? floor->cause : need.evidence);
    if (IsWorthShrinking(present, goal)) {
      if (IsHeld(trials, launched, written))
        choice.why = kHeldReason;
      else
        choice.memory = SteppedDown(present, goal, StepsAllowed(trials, written));
    }
    // A size that stays may still have to give one of its parts more.
    const PodMemory& asked = need.memory;
    if (asked.heap > Scaled(choice.memory.heap, kGrowAbove)) choice.memory.heap = asked.heap;
    if (asked.overhead > Scaled(choice.memory.overhead, kGrowAbove) &&
        (choice.memory != written || asked.total() > Scaled(written.total(), kGrowAbove))) {
      choice.memory.overhead = asked.overhead;
      choice.why = "it " + need.evidence;
    }
  }
  // The written size is above every floor of a smaller total, however that is divided.
  if (floor && (choice.memory != written || floor->memory.total() >= written.total())) {
    const PodMemory raised = Covering(choice.memory, floor->memory);
    if (raised != choice.memory) choice.why = "it " + floor->cause;
    choice.memory = raised;
  }
  if (choice.memory.total() < written.total() && KeepsFailing(trials, written))
    return {written, absl::StrCat("the last ", kFailuresToGiveWay, " attempts failed")};
  return choice;
}

// The largest total that an out-of-memory retry found and that is still in use, or else zero.
int64_t RememberedTotal(Trials trials, const PodMemory& written, const std::optional<Floor>& floor) {
  const int64_t present = PresentSize(trials, written).total();
  const bool is_inherited = present > written.total() && std::ranges::any_of(trials, [&](const Trial& trial) {
                              return trial.launched.total() >= present && (trial.was_raised || trial.age == kOldestAge);
                            });
  return std::max(floor ? floor->found : 0, is_inherited ? present : 0);
}

// Nothing if Spark would refuse the heap.
std::optional<PodMemory> CutTo(int64_t total, const PodMemory& wanted, const PodMemory& written) {
  if (total == written.total()) return written;
  const int64_t room = total - wanted.other;
  if (room < kSparkLeastHeap) return std::nullopt;
  const double share = Ratio(room, wanted.heap + wanted.overhead);
  // The overhead goes first: too small a heap spills, but too small an overhead gets the pod killed.
  const int64_t overhead = std::max(Scaled(wanted.overhead, share), std::min(wanted.overhead, room / 3));
  const int64_t least_heap = total > written.total() ? std::min(written.heap, wanted.heap) : kSmallestHeap;
  const int64_t heap = std::min(room, std::max(room - overhead, least_heap));
  return PodMemory{heap, room - heap, wanted.other};
}

}  // namespace

MemoryChoice ChooseMemory(Trials trials, const PodMemory& written, const MemoryBounds& bounds) {
  const std::optional<Floor> floor = FloorOf(trials, written);
  MemoryChoice choice = WantedMemory(trials, written, floor);
  if (bounds.is_enforced) return {written, choice.why.empty() ? "" : "that size is enforced"};
  choice.memory.heap = std::max(choice.memory.heap, std::min(kSmallestHeap, written.heap));

  const PodMemory present = PresentSize(trials, written);
  const bool is_held_as_written = present == HeldAsWritten(written) && IsHeld(trials, present, written);
  const int64_t bound = bounds.most > 0 ? std::min(bounds.most, kLargestFigure) : written.total();
  int64_t most = std::max(bound, std::min(RememberedTotal(trials, written, floor), bounds.most_after_retry));
  const bool bound_is_too_small =
      bound < written.total() && (is_held_as_written || (floor && Scaled(floor->exhausted, kGrowAbove) >= bound));
  if (bound_is_too_small) {
    most = std::max(most, written.total());
    if (choice.memory.total() < written.total()) choice.memory = written;
  }

  const int64_t least = std::min({bounds.least, written.total(), most});
  if (choice.memory.total() > most) {
    const std::optional<PodMemory> cut = CutTo(most, choice.memory, written);
    if (!cut) return {written, absl::StrCat("Spark cannot start within the maximum of ", most, " MiB")};
    choice.memory = *cut;
    if (most != written.total()) absl::StrAppend(&choice.why, choice.why.empty() ? "" : " and ", "that is the maximum");
  } else if (choice.memory.total() < least || (choice.memory.total() == least && least < written.total())) {
    choice.memory.heap += least - choice.memory.total();
    choice.why = "that is the minimum";
  }
  if (choice.memory.total() != written.total()) return choice;

  const bool floor_is_leaving = floor && floor->age >= kLeavingAge &&
                                (bound_is_too_small || JustifyShrinking(RecentOf(trials), written, written));
  if (is_held_as_written && choice.why.empty()) choice.why = kHeldReason;
  choice.memory = is_held_as_written || floor_is_leaving ? HeldAsWritten(written) : written;
  return choice;
}

}  // namespace spark_operator::steps::sizing
