#include "steps/application/restart.h"

#include <algorithm>

#include "steps/application/limits.h"
#include "steps/application/retries.h"

namespace spark_operator::steps {
namespace {

bool Wanted(RestartPolicy::When when, State ending) {
  using When = RestartPolicy::When;
  return when == When::kAlways || (when == When::kOnFailure && IsFailure(ending)) ||
         (when == When::kOnInfrastructureFailure && IsInfrastructureFailure(ending));
}

const RestartPolicy::Rule& RuleFor(const RestartPolicy& policy, State ending) {
  return ending == State::kSchedulingFailure ? policy.scheduling_failure : policy.failure;
}

bool TallyAllows(const RestartPolicy& policy, const Status& status, State ending) {
  const Tally& tally = status.tally;
  const int64_t count =
      (ending == State::kSchedulingFailure ? tally.submissions : tally.executions) - status.retries.disruptions;
  return policy.when == RestartPolicy::When::kAlways || count <= RuleFor(policy, ending).limit.value_or(-1);
}

}  // namespace

// From the launch, so that neither the back-off nor a failing launch counts as time well spent.
bool ClearsCounters(const RestartPolicy& policy, const Status& status) {
  const Entry* launch = CurrentLaunch(status);
  // An ending whose time is not stored lies in the infinite future.
  return launch != nullptr && policy.reset_after != absl::InfiniteDuration() &&
         status.current().at - launch->at >= policy.reset_after;
}

std::optional<Attempt> NextAttempt(const Application& app, const Status& status) {
  const RestartPolicy& policy = app.restart;
  const State ending = status.current().state;
  const Attempt uncounted = {.id = status.attempt.id + 1};
  if (IsInterruption(ending) && !app.deleting) return uncounted;
  // An attempt that ran is followed by one that reports a newly broken spec. That one is the last.
  if (app.deleting || (app.problem && CurrentLaunch(status) == nullptr)) return std::nullopt;
  if (status.current().cause.reason == kRunDeadlineExceeded || !WhyFinal(app, status).empty()) return std::nullopt;
  if (DrawsOnDisruptions(app, status)) {
    Attempt same = ClearsCounters(policy, status) ? Attempt() : status.attempt;
    same.id = uncounted.id;
    return same;
  }
  if (!Wanted(policy.when, ending)) return std::nullopt;
  if (policy.by_tally) return TallyAllows(policy, status, ending) ? std::optional(uncounted) : std::nullopt;

  const bool unscheduled = ending == State::kSchedulingFailure;
  Attempt next{.id = status.attempt.id + 1, .restarts = 1};
  if (!ClearsCounters(policy, status)) {
    next.restarts = status.attempt.restarts + 1;
    next.failures = IsFailure(ending) ? status.attempt.failures + 1 : 0;
    next.scheduling_failures = unscheduled ? status.attempt.scheduling_failures + 1 : 0;
  }
  bool allowed = true;
  if (unscheduled && policy.scheduling_failure.limit) {
    allowed = next.scheduling_failures <= *policy.scheduling_failure.limit;
  } else if (IsFailure(ending) && policy.failure.limit) {
    allowed = next.failures <= *policy.failure.limit;
  }
  return allowed && next.restarts <= policy.limit ? std::optional(next) : std::nullopt;
}

absl::Duration Backoff(const RestartPolicy& policy, State ending) {
  if (policy.by_tally) return absl::ZeroDuration();
  if (ending == State::kSchedulingFailure && policy.scheduling_failure.backoff)
    return *policy.scheduling_failure.backoff;
  return IsFailure(ending) ? policy.failure.backoff.value_or(policy.backoff) : policy.backoff;
}

absl::Time LaunchDue(const RestartPolicy& policy, const Status& status) {
  if (status.history.empty() || status.current().state != State::kScheduledToRestart) return absl::InfinitePast();
  const Entry* ending = PreviousEnding(status);
  return status.current().at + Backoff(policy, ending != nullptr ? ending->state : State::kSucceeded);
}

absl::Time KeptUntil(const RestartPolicy& policy, const Status& status) {
  constexpr absl::Duration kGrowsUpTo = absl::Minutes(5);
  const State ending = status.current().state;
  if (!policy.by_tally || !IsFailure(ending) || !status.tally.last_submission) return absl::InfinitePast();
  const absl::Duration step = RuleFor(policy, ending).backoff.value_or(policy.backoff);
  return *status.tally.last_submission + std::min(step * status.tally.submissions, std::max(step, kGrowsUpTo));
}

const Entry* FinalOutcome(const Application& app, const Status& status) {
  const Entry* ending = CurrentEnding(status);
  return ending != nullptr && ending == &status.current() && NextAttempt(app, status) ? nullptr : ending;
}

}  // namespace spark_operator::steps
