#include "steps/application/ending/restart.h"

#include <algorithm>

#include "steps/application/ending/retries.h"
#include "steps/application/launch/task_try.h"
#include "steps/application/sizing/shrunken.h"
#include "steps/visit.h"

namespace spark_operator::steps {
namespace {

using When = RestartPolicy::When;

bool RestartsAfter(When when, State ending) {
  return when == When::kAlways || (when == When::kOnFailure && IsFailure(ending)) ||
         (when == When::kOnInfrastructureFailure && IsInfrastructureFailure(ending));
}

const TotalRestarts::Rule& RuleFor(const TotalRestarts& rules, State ending) {
  return ending == State::kSchedulingFailure ? rules.scheduling_failure : rules.failure;
}

std::optional<Attempt> NextWithin(const TotalRestarts& rules, When when, const Status& status) {
  const State ending = status.current().state;
  const int64_t total = ending == State::kSchedulingFailure ? status.totals.submissions : status.totals.executions;
  const int64_t counted = total - status.retries.disruptions - (status.retries.written_size_attempt ? 1 : 0);
  if (when != When::kAlways && counted > RuleFor(rules, ending).limit.value_or(-1)) return std::nullopt;
  return Attempt{.id = status.attempt.id + 1};
}

std::optional<Attempt> NextWithin(const ConsecutiveRestarts& rules, bool clears_counters, const Status& status) {
  const State ending = status.current().state;
  const bool unscheduled = ending == State::kSchedulingFailure;
  Attempt next{.id = status.attempt.id + 1, .restarts = 1};
  if (!clears_counters) {
    next.restarts = status.attempt.restarts + 1;
    next.failures = IsFailure(ending) ? status.attempt.failures + 1 : 0;
    next.scheduling_failures = unscheduled ? status.attempt.scheduling_failures + 1 : 0;
  }
  bool allowed = true;
  if (unscheduled && rules.scheduling_failure.limit) {
    allowed = next.scheduling_failures <= *rules.scheduling_failure.limit;
  } else if (IsFailure(ending) && rules.failure.limit) {
    allowed = next.failures <= *rules.failure.limit;
  }
  return allowed && next.restarts <= rules.limit ? std::optional(next) : std::nullopt;
}

}  // namespace

// The time counts from the launch, so neither the back-off nor a failing launch is part of it.
bool ClearsCounters(const RestartPolicy& policy, const Status& status) {
  const auto* rules = std::get_if<ConsecutiveRestarts>(&policy.counting);
  const Entry* launch = CurrentLaunch(status);
  // An ending whose time is not stored lies in the infinite future.
  return rules != nullptr && launch != nullptr && rules->reset_after != absl::InfiniteDuration() &&
         status.current().at - launch->at >= rules->reset_after;
}

std::optional<Attempt> NextAttempt(const Application& app, const Status& status) {
  const RestartPolicy& policy = app.restart;
  const Entry& ending = status.current();
  if (app.deleting) return std::nullopt;
  // A suspension is no restart. Its driver was created, which ends a run of scheduling failures.
  if (ending.state == State::kSuspended)
    return Attempt{
        .id = status.attempt.id + 1, .restarts = status.attempt.restarts, .failures = status.attempt.failures};
  if (IsInterruption(ending.state)) return Attempt{.id = status.attempt.id + 1};
  // If an edit breaks the spec of a running attempt, one more attempt reports that, and is the last.
  if (app.problem && CurrentLaunch(status) == nullptr) return std::nullopt;
  if (ending.cause.reason == Reason::kRunDeadlineExceeded || ending.cause.reason == Reason::kCancelled ||
      EndedForItsTask(ending) || WhyFinal(app, status) != FinalBecause::kNotFinal)
    return std::nullopt;
  if (UsesDisruptionRetry(app, status) || UsesSizingRetry(status)) {
    Attempt same = ClearsCounters(policy, status) ? Attempt() : status.attempt;
    same.id = status.attempt.id + 1;
    return same;
  }
  if (!RestartsAfter(policy.when, ending.state)) return std::nullopt;
  return Visit(
      policy.counting, [&](const TotalRestarts& rules) { return NextWithin(rules, policy.when, status); },
      [&](const ConsecutiveRestarts& rules) { return NextWithin(rules, ClearsCounters(policy, status), status); });
}

void CountSubmission(const RestartPolicy& policy, Status& status) {
  const Entry& entry = status.current();
  const bool launched = entry.state == State::kDriverRequested;
  if (!std::holds_alternative<TotalRestarts>(policy.counting)) return;
  if (!launched && entry.state != State::kSchedulingFailure) return;
  status.totals = {status.totals.submissions + 1, status.totals.executions + (launched ? 1 : 0), entry.at};
}

std::optional<absl::Duration> Backoff(const RestartPolicy& policy, State ending) {
  const auto* rules = std::get_if<ConsecutiveRestarts>(&policy.counting);
  if (rules == nullptr) return std::nullopt;
  if (ending == State::kSchedulingFailure && rules->scheduling_failure.backoff)
    return rules->scheduling_failure.backoff;
  return IsFailure(ending) ? rules->failure.backoff.value_or(rules->backoff) : rules->backoff;
}

bool NeedsNoPause(const Entry& ending) { return ending.cause.reason == Reason::kNodeLost; }

absl::Time LaunchDue(const RestartPolicy& policy, const Status& status) {
  if (status.history.empty() || status.current().state != State::kScheduledToRestart) return absl::InfinitePast();
  const Entry* ending = PreviousEnding(status);
  if ((ending != nullptr && NeedsNoPause(*ending)) || status.retries.written_size_attempt == status.attempt.id)
    return absl::InfinitePast();
  const std::optional<absl::Duration> backoff = Backoff(policy, ending != nullptr ? ending->state : State::kSucceeded);
  return backoff ? status.current().at + *backoff : absl::InfinitePast();
}

absl::Time RetryIntervalEnd(const RestartPolicy& policy, const Status& status) {
  constexpr absl::Duration kGrowsUpTo = absl::Minutes(5);
  const auto* rules = std::get_if<TotalRestarts>(&policy.counting);
  const State ending = status.current().state;
  if (rules == nullptr || !IsFailure(ending) || !status.totals.last_submission || NeedsNoPause(status.current()) ||
      UsesSizingRetry(status))
    return absl::InfinitePast();
  const absl::Duration step = RuleFor(*rules, ending).interval;
  return *status.totals.last_submission + std::min(step * status.totals.submissions, std::max(step, kGrowsUpTo));
}

const Entry* FinalOutcome(const Application& app, const Status& status) {
  const Entry* ending = CurrentEnding(status);
  return ending != nullptr && ending == &status.current() && NextAttempt(app, status) ? nullptr : ending;
}

}  // namespace spark_operator::steps
