#include "steps/application/admission.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "steps/application/restart.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// A launch that hangs holds up the next no longer than this.
constexpr absl::Duration kLaunchPatience = absl::Seconds(5);

// Stored statuses are recognised by these, so they must not change.
constexpr std::string_view kWaitsText = "The application is queued";
constexpr std::string_view kNeverFitsText = "The application can never fit its queue";
constexpr std::string_view kAdmittedText = "The queue has admitted the application.";

std::string_view MessageOf(const Status& status) {
  if (status.history.empty()) return "";
  return status.waiting ? status.waiting->cause.message : status.current().cause.message;
}

bool ComesBefore(const Ticket& a, const Ticket& b) {
  const auto rank = [](const Ticket& t) {
    return std::tuple(!t.had_its_turn, -t.priority, t.created, t.arrival.size(), std::string_view(t.arrival),
                      std::string_view(t.name));
  };
  return rank(a) < rank(b);
}

bool Within(const QueueLimits& limits, const Demand& demand) {
  return demand.millicores <= limits.millicores.value_or(INT64_MAX) &&
         demand.mebibytes <= limits.mebibytes.value_or(INT64_MAX);
}

struct Room {
  int64_t applications = 0;
  Demand demand;

  Room With(const Ticket& ticket) const {
    return {applications + 1,
            {demand.millicores + ticket.demand.millicores, demand.mebibytes + ticket.demand.mebibytes}};
  }
  bool Fits(const QueueLimits& limits) const {
    return applications <= limits.applications.value_or(INT64_MAX) && Within(limits, demand);
  }
};

std::string InWords(const QueueLimits& amounts) {
  std::vector<std::string> parts;
  if (const auto count = amounts.applications) parts.push_back(absl::StrCat(*count, " running"));
  if (const auto cpu = amounts.millicores)
    parts.push_back(*cpu % 1000 == 0 ? absl::StrCat(*cpu / 1000, " CPU") : absl::StrCat(*cpu, "m CPU"));
  if (const auto memory = amounts.mebibytes) parts.push_back(absl::StrCat(*memory, "Mi of memory"));
  return absl::StrJoin(parts, ", ");
}

}  // namespace

std::optional<Ticket> TicketFor(const Application& app, const Status& status, bool has_live_driver) {
  const Phase phase = status.phase();
  if (phase != Phase::kInitializing) {
    const bool pauses = status.waiting && status.waiting->cause.reason == kBackingOff;
    if (!has_live_driver && (phase == Phase::kTerminated || pauses)) return std::nullopt;
    return Ticket{.holds_room = true};
  }
  if (has_live_driver) return Ticket{.holds_room = true};
  return Ticket{.due = app.suspended || app.deleting ? absl::InfiniteFuture() : LaunchDue(app.restart, status),
                .is_withdrawn = app.suspended && IsSuspended(status),
                .had_its_turn = HadItsTurn(status),
                .was_refused = MessageOf(status).starts_with(kLaunchRefused),
                .priority = app.priority};
}

QueuePlan PlanQueue(const QueueLimits& limits, std::span<const Ticket* const> tickets, absl::Time now) {
  QueuePlan plan = {.turns = std::vector<Turn>(tickets.size())};
  Room taken;
  absl::Time launching_until = absl::InfinitePast();
  std::vector<size_t> line;
  const auto let_go = [&](size_t index) {
    const Ticket& ticket = *tickets[index];
    taken = taken.With(ticket);
    plan.turns[index].kind = Turn::Kind::kGo;
    if (!ticket.was_refused)
      launching_until = std::max(launching_until, ticket.granted_at.value_or(now) + kLaunchPatience);
  };
  for (size_t i = 0; i < tickets.size(); ++i) {
    const Ticket& ticket = *tickets[i];
    if (ticket.holds_room) {
      taken = taken.With(ticket);
    } else if (ticket.granted_at) {
      let_go(i);
    } else if (ticket.due > now) {
      plan.good_until = std::min(plan.good_until, ticket.due);
    } else if (!Within(limits, ticket.demand)) {
      plan.turns[i].kind = Turn::Kind::kNeverFits;
    } else {
      line.push_back(i);
    }
  }
  std::ranges::stable_sort(line, [&](size_t a, size_t b) { return ComesBefore(*tickets[a], *tickets[b]); });
  int64_t position = 0;
  for (const size_t i : line) {
    const bool may_launch = launching_until <= now || tickets[i]->had_its_turn;
    if (position == 0 && may_launch && taken.With(*tickets[i]).Fits(limits)) {
      let_go(i);
    } else {
      plan.turns[i].position = ++position;
    }
  }
  if (launching_until > now) plan.good_until = std::min(plan.good_until, launching_until);
  return plan;
}

absl::Duration PositionLag(int64_t position) { return absl::Milliseconds(500) * position; }

Cause QueueCause(const QueuePlace& place) {
  const std::string limits = InWords(place.limits);
  const std::string needs = InWords({.millicores = place.demand.millicores, .mebibytes = place.demand.mebibytes});
  switch (place.turn.kind) {
    case Turn::Kind::kGo:
      return {std::string(kAdmitted), std::string(kAdmittedText)};
    case Turn::Kind::kNeverFits:
      return {std::string(kNeverFits), absl::StrCat(kNeverFitsText, ": its driver and initial executors request ",
                                                    needs, ", and the namespace is limited to ", limits, ".")};
    case Turn::Kind::kWait:
      break;
  }
  return {std::string(kQueued), absl::StrCat(kWaitsText, " at position ", place.turn.position,
                                             ", since the namespace is limited to ", limits, ".")};
}

std::string_view QueueReasonOf(std::string_view message) {
  if (message.starts_with(kWaitsText)) return kQueued;
  if (message.starts_with(kNeverFitsText)) return kNeverFits;
  return message.starts_with(kAdmittedText) ? kAdmitted : "";
}

bool HadItsTurn(const Status& status) {
  return MessageOf(status).starts_with(kAdmittedText) || MessageOf(status).starts_with(kLaunchRefused);
}

StepResult QueueStep(const Snapshot& in) {
  if (!in.queue) return Proceed{};
  const Turn& turn = in.queue->turn;
  // It holds room itself, and gets in line once that is free.
  if (turn == Turn())
    return Wait{.cause = Cause{std::string(kDriverTerminating), "Waiting for the last attempt's driver pod to go."}};
  if (turn.kind != Turn::Kind::kGo) return Wait{.cause = QueueCause(*in.queue), .position = turn.position};
  // Stored ahead of the launch, so that a successor keeps the room for a driver that it cannot see yet.
  if (!HadItsTurn(in.status)) return Announce{QueueCause(*in.queue)};
  return Proceed{};
}

}  // namespace spark_operator::steps
