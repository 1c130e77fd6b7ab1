#include "operator/controllers/queue/admission_queue.h"

#include <algorithm>

#include "operator/kube/object.h"

namespace spark_operator::controllers {
namespace {

// Positions that fall due within this are refreshed together.
constexpr absl::Duration kShortestPause = absl::Milliseconds(250);

}  // namespace

size_t AdmissionQueue::AddSource(Source source) {
  sources_.push_back(std::move(source));
  return sources_.size() - 1;
}

void AdmissionQueue::SetLimits(LimitsByNamespace limits) {
  if (limits == limits_) return;
  limits_ = std::move(limits);
  for (auto& [ns, line] : lines_) {
    line.good_until = absl::InfinitePast();
    for (auto& [id, member] : line.members) {
      member.shown_at = absl::InfinitePast();
      line.stale.insert(id);
      sources_[id.first].wake(id.second, kube::Lane::kBulk);
    }
  }
  std::erase_if(lines_, [this](const auto& line) { return !IsLimited(line.first); });
}

void AdmissionQueue::Invalidate(size_t source, const std::string& key) {
  if (lines_.empty()) return;
  const auto line = lines_.find(kube::SplitKey(key).first);
  if (line == lines_.end()) return;
  line->second.stale.emplace(source, key);
  changed_.NotifyAll();
}

std::optional<steps::QueuePlace> AdmissionQueue::PlaceOf(size_t source, const std::string& key) {
  const std::string ns = kube::SplitKey(key).first;
  if (!IsListed(ns)) return std::nullopt;
  const auto [found, is_new] = lines_.try_emplace(ns);
  Line& line = found->second;
  for (size_t each = 0; is_new && each < sources_.size(); ++each) {
    for (std::string& other : sources_[each].keys(ns)) line.stale.emplace(each, std::move(other));
  }
  line.stale.emplace(source, key);
  Refresh(ns, line);
  changed_.NotifyAll();
  const auto member = line.members.find({source, key});
  if (member == line.members.end()) return steps::QueuePlace{.limits = LimitsOf(ns)};
  return steps::QueuePlace{member->second.shown, LimitsOf(ns), member->second.reading.entry.demand};
}

Task<void> AdmissionQueue::Run() {
  for (;;) {
    absl::Time next = clock_.Now() + absl::Hours(1);
    for (auto line = lines_.begin(); line != lines_.end();) {
      // A list that is under way may hide who holds room. It ends by waking every application.
      const bool is_listed = IsListed(line->first);
      const bool was_stale = !line->second.stale.empty();
      if (is_listed) Refresh(line->first, line->second);
      if (is_listed) next = std::min(next, line->second.good_until);
      const bool may_be_gone = !is_listed || (was_stale && line->second.members.empty());
      const bool is_gone = may_be_gone && std::ranges::all_of(sources_, [&](const Source& source) {
                             return source.keys(line->first).empty();
                           });
      line = is_gone ? lines_.erase(line) : std::next(line);
    }
    co_await changed_.WaitAtMost(next - clock_.Now());
  }
}

const steps::QueueLimits& AdmissionQueue::LimitsOf(std::string_view ns) const {
  static constexpr steps::QueueLimits kNone;
  const auto found = limits_.find(limits_.contains(ns) ? ns : "");
  return found == limits_.end() ? kNone : found->second;
}

bool AdmissionQueue::IsListed(std::string_view ns) const {
  return std::ranges::all_of(sources_, [&](const Source& source) { return source.is_listed(ns); });
}

void AdmissionQueue::Refresh(const std::string& ns, Line& line) {
  const steps::QueueLimits& limits = LimitsOf(ns);
  bool needs_plan = clock_.Now() >= line.good_until;
  for (const Id& id : std::exchange(line.stale, {}))
    needs_plan = Reread(id, limits.limits_demand(), line) || needs_plan;
  if (needs_plan) Plan(limits, line);
}

// True if the entry has changed.
bool AdmissionQueue::Reread(const Id& id, bool needs_demand, Line& line) {
  const auto found = line.members.find(id);
  const Reading* known = found == line.members.end() ? nullptr : &found->second.reading;
  std::optional<Reading> now = sources_[id.first].read(id.second, known, needs_demand);
  if (!now) return line.members.erase(id) > 0;
  if (known == nullptr || known->attempt != now->attempt) {
    line.members[id] = {*std::move(now)};
    return true;
  }
  now->entry = steps::KeepAdmission(known->entry, std::move(now->entry));
  const bool has_changed = now->entry != known->entry;
  found->second.reading = *std::move(now);
  return has_changed;
}

void AdmissionQueue::Plan(const steps::QueueLimits& limits, Line& line) {
  std::vector<const steps::QueueEntry*> entries;
  entries.reserve(line.members.size());
  for (const auto& [id, member] : line.members) entries.push_back(&member.reading.entry);
  const absl::Time now = clock_.Now();
  const steps::QueuePlan plan = steps::PlanQueue(limits, entries, now);
  line.good_until = plan.good_until;
  auto next = plan.standings.begin();
  for (auto& [id, member] : line.members) {
    const steps::Standing& standing = *next++;
    const bool is_admitted = standing.kind == steps::Standing::Kind::kAdmitted;
    std::optional<absl::Time>& admitted_at = member.reading.entry.admitted_at;
    if (is_admitted && !admitted_at) admitted_at = now;
    if (const absl::Time due = steps::StandingDue(member.shown, member.shown_at, standing); due > now) {
      line.good_until = std::min(line.good_until, std::max(due, now + kShortestPause));
      continue;
    }
    member.shown = standing;
    member.shown_at = now;
    sources_[id.first].wake(id.second, is_admitted ? kube::Lane::kUrgent : kube::Lane::kBulk);
  }
}

}  // namespace spark_operator::controllers
