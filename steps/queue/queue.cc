#include "steps/queue/queue.h"

#include <algorithm>
#include <tuple>

namespace spark_operator::steps {
namespace {

// A launch that hangs holds up the next one no longer than this.
constexpr absl::Duration kMaxLaunchWait = absl::Seconds(5);

bool ComesBefore(const QueueEntry& a, const QueueEntry& b) {
  const auto rank = [](const QueueEntry& entry) {
    return std::tuple(!entry.was_admitted, -entry.priority, entry.created, entry.arrival, std::string_view(entry.name));
  };
  return rank(a) < rank(b);
}

bool Within(const QueueLimits& limits, const Demand& demand) {
  return demand.millicores <= limits.millicores.value_or(INT64_MAX) &&
         demand.mebibytes <= limits.mebibytes.value_or(INT64_MAX);
}

struct Usage {
  int64_t applications = 0;
  Demand demand;

  Usage With(const QueueEntry& entry) const {
    return {applications + 1, {demand.millicores + entry.demand.millicores, demand.mebibytes + entry.demand.mebibytes}};
  }
  bool Fits(const QueueLimits& limits) const {
    return applications <= limits.applications.value_or(INT64_MAX) && Within(limits, demand);
  }
};

}  // namespace

QueueEntry KeepAdmission(const QueueEntry& known, QueueEntry now) {
  // The admission was for one size, so an application that has grown waits again.
  const bool has_grown =
      !Within({.millicores = known.demand.millicores, .mebibytes = known.demand.mebibytes}, now.demand);
  const bool begins_pause = now.pauses_after_refusal && now.due != known.due;
  if (!now.holds_room && !now.is_suspended && !has_grown && !begins_pause) now.admitted_at = known.admitted_at;
  return now;
}

QueuePlan PlanQueue(const QueueLimits& limits, std::span<const QueueEntry* const> entries, absl::Time now) {
  QueuePlan plan = {.standings = std::vector<Standing>(entries.size())};
  Usage usage;
  absl::Time launching_until = absl::InfinitePast();
  std::vector<size_t> line;
  const auto admit = [&](size_t index) {
    const QueueEntry& entry = *entries[index];
    usage = usage.With(entry);
    plan.standings[index].kind = Standing::Kind::kAdmitted;
    if (!entry.launch_was_refused)
      launching_until = std::max(launching_until, entry.admitted_at.value_or(now) + kMaxLaunchWait);
  };
  for (size_t i = 0; i < entries.size(); ++i) {
    const QueueEntry& entry = *entries[i];
    if (entry.holds_room) {
      usage = usage.With(entry);
    } else if (entry.admitted_at) {
      admit(i);
    } else if (entry.due > now) {
      plan.good_until = std::min(plan.good_until, entry.due);
    } else if (!Within(limits, entry.demand)) {
      plan.standings[i].kind = Standing::Kind::kNeverFits;
    } else {
      line.push_back(i);
    }
  }
  std::ranges::stable_sort(line, [&](size_t a, size_t b) { return ComesBefore(*entries[a], *entries[b]); });
  int64_t position = 0;
  for (const size_t i : line) {
    const bool may_launch = launching_until <= now || entries[i]->was_admitted;
    if (position == 0 && may_launch && usage.With(*entries[i]).Fits(limits)) {
      admit(i);
    } else {
      plan.standings[i] = {Standing::Kind::kWaiting, ++position};
    }
  }
  if (launching_until > now) plan.good_until = std::min(plan.good_until, launching_until);
  return plan;
}

absl::Time StandingDue(const Standing& shown, absl::Time shown_at, const Standing& standing) {
  if (standing == shown) return absl::InfiniteFuture();
  const bool only_moves = shown.kind == Standing::Kind::kWaiting && standing.kind == Standing::Kind::kWaiting;
  return only_moves ? shown_at + absl::Milliseconds(500) * standing.position : absl::InfinitePast();
}

}  // namespace spark_operator::steps
