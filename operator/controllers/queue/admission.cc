#include "operator/controllers/queue/admission.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "operator/kube/object.h"

namespace spark_operator::controllers {
namespace {

// Positions that fall due within this are refreshed together.
constexpr absl::Duration kShortestPause = absl::Milliseconds(250);

}  // namespace

size_t Admission::Join(Member member) {
  members_.push_back(std::move(member));
  return members_.size() - 1;
}

void Admission::SetLimits(LimitsByNamespace limits) {
  if (limits == limits_) return;
  limits_ = std::move(limits);
  for (auto& [ns, line] : lines_) {
    line.good_until = absl::InfinitePast();
    for (auto& [id, entry] : line.entries) {
      entry.shown_at = absl::InfinitePast();
      line.touched.insert(id);
      members_[id.first].wake(id.second, kube::Lane::kBulk);
    }
  }
  std::erase_if(lines_, [this](const auto& line) { return !IsLimited(line.first); });
}

void Admission::Touch(size_t member, const std::string& key) {
  if (lines_.empty()) return;
  const auto line = lines_.find(kube::SplitKey(key).first);
  if (line == lines_.end()) return;
  line->second.touched.emplace(member, key);
  changed_.NotifyAll();
}

std::optional<steps::QueuePlace> Admission::PlaceOf(size_t member, const std::string& key) {
  const std::string ns = kube::SplitKey(key).first;
  if (!IsListed(ns)) return std::nullopt;
  const auto [found, is_new] = lines_.try_emplace(ns);
  Line& line = found->second;
  for (size_t each = 0; is_new && each < members_.size(); ++each) {
    for (std::string& other : members_[each].keys(ns)) line.touched.emplace(each, std::move(other));
  }
  line.touched.emplace(member, key);
  Refresh(ns, line);
  changed_.NotifyAll();
  const auto entry = line.entries.find({member, key});
  if (entry == line.entries.end()) return steps::QueuePlace{.limits = LimitsOf(ns)};
  return steps::QueuePlace{entry->second.shown, LimitsOf(ns), entry->second.applicant.ticket.demand};
}

Task<void> Admission::Run() {
  for (;;) {
    absl::Time next = absl::Now() + absl::Hours(1);
    for (auto line = lines_.begin(); line != lines_.end();) {
      // A list that is under way may hide who holds room. It ends by waking every application.
      const bool is_listed = IsListed(line->first);
      const bool was_touched = !line->second.touched.empty();
      if (is_listed) Refresh(line->first, line->second);
      if (is_listed) next = std::min(next, line->second.good_until);
      const bool may_be_gone = !is_listed || (was_touched && line->second.entries.empty());
      const bool is_gone = may_be_gone && std::ranges::all_of(members_, [&](const Member& member) {
                             return member.keys(line->first).empty();
                           });
      line = is_gone ? lines_.erase(line) : std::next(line);
    }
    co_await changed_.WaitAtMost(next - absl::Now());
  }
}

const steps::QueueLimits& Admission::LimitsOf(std::string_view ns) const {
  static constexpr steps::QueueLimits kNone;
  const auto found = limits_.find(limits_.contains(ns) ? ns : "");
  return found == limits_.end() ? kNone : found->second;
}

bool Admission::IsListed(std::string_view ns) const {
  return std::ranges::all_of(members_, [&](const Member& member) { return member.is_listed(ns); });
}

void Admission::Refresh(const std::string& ns, Line& line) {
  const steps::QueueLimits& limits = LimitsOf(ns);
  bool is_stale = absl::Now() >= line.good_until;
  for (const Id& id : std::exchange(line.touched, {})) is_stale = Reread(id, limits.measures(), line) || is_stale;
  if (is_stale) Plan(limits, line);
}

// True if the ticket has changed.
bool Admission::Reread(const Id& id, bool measures, Line& line) {
  const auto found = line.entries.find(id);
  const Applicant* known = found == line.entries.end() ? nullptr : &found->second.applicant;
  std::optional<Applicant> now = members_[id.first].read(id.second, known, measures);
  if (!now) return line.entries.erase(id) > 0;
  if (known == nullptr || known->attempt != now->attempt) {
    line.entries[id] = {*std::move(now)};
    return true;
  }
  // The leave was for one size. One that has grown since must ask again.
  const steps::Demand& granted = known->ticket.demand;
  steps::Ticket& ticket = now->ticket;
  const bool has_grown = ticket.demand.millicores > granted.millicores || ticket.demand.mebibytes > granted.mebibytes;
  if (!ticket.holds_room && !ticket.is_withdrawn && !has_grown) ticket.granted_at = known->ticket.granted_at;
  const bool has_changed = ticket != known->ticket;
  found->second.applicant = *std::move(now);
  return has_changed;
}

void Admission::Plan(const steps::QueueLimits& limits, Line& line) {
  std::vector<const steps::Ticket*> tickets;
  tickets.reserve(line.entries.size());
  for (const auto& [id, entry] : line.entries) tickets.push_back(&entry.applicant.ticket);
  const absl::Time now = absl::Now();
  const steps::QueuePlan plan = steps::PlanQueue(limits, tickets, now);
  line.good_until = plan.good_until;
  auto next = plan.turns.begin();
  for (auto& [id, entry] : line.entries) {
    const steps::Turn& turn = *next++;
    std::optional<absl::Time>& granted_at = entry.applicant.ticket.granted_at;
    if (turn.kind == steps::Turn::Kind::kGo && !granted_at) granted_at = now;
    if (turn == entry.shown) continue;
    const bool only_moves = turn.position > 0 && entry.shown.position > 0;
    if (const absl::Time due = entry.shown_at + steps::PositionLag(turn.position); only_moves && due > now) {
      line.good_until = std::min(line.good_until, std::max(due, now + kShortestPause));
      continue;
    }
    entry.shown = turn;
    entry.shown_at = now;
    members_[id.first].wake(id.second, turn.kind == steps::Turn::Kind::kGo ? kube::Lane::kUrgent : kube::Lane::kBulk);
  }
}

}  // namespace spark_operator::controllers
