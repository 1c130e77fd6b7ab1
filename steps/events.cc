#include "steps/events.h"

namespace spark_operator::steps {
namespace {

// Spark stops its executors a moment before the driver exits, which is no cause for alarm.
constexpr absl::Duration kWindDown = absl::Seconds(15);

Notice OfState(const Entry& entry, bool is_warning) {
  return {.is_warning = is_warning, .cause = {std::string(NameOf(entry.state)), entry.cause.message}};
}

void AddObstacle(const Status& before, const Status& after, std::vector<Notice>& notices) {
  if (!after.waiting) return;
  const Cause& cause = after.waiting->cause;
  if ((before.waiting && before.waiting->cause.reason == cause.reason) || cause.reason == kSuspended || IsInLine(cause))
    return;
  // A deleted driver is expected to take its usual grace.
  const absl::Duration patience = cause.reason == kDriverTerminating ? absl::Minutes(1) : absl::ZeroDuration();
  notices.push_back({.is_warning = true, .cause = cause, .patience = patience, .may_flap = true});
}

}  // namespace

std::vector<Notice> ApplicationNotices(const Status& before, const Status& after) {
  std::vector<Notice> notices;
  for (const Entry& entry : EntriesSince(before, after)) {
    if (entry.state == State::kDriverRequested) notices.push_back(OfState(entry, !WarningsOf(entry).empty()));
    if (PhaseOf(entry.state) == Phase::kStopping) notices.push_back(OfState(entry, IsFailure(entry.state)));
    if (entry.state == State::kRunningWithBelowThresholdExecutors) {
      notices.push_back(
          {.is_warning = true, .cause = OfState(entry, true).cause, .patience = kWindDown, .may_flap = true});
    }
  }
  AddObstacle(before, after, notices);
  return notices;
}

std::vector<Notice> ClusterNotices(const Status& before, const Status& after) {
  std::vector<Notice> notices;
  const Entry& now = after.current();
  const Entry earlier = before.history.empty() ? Entry() : before.current();
  if (now.state != earlier.state && now.state != State::kSubmitted)
    notices.push_back(OfState(now, IsFailure(now.state)));
  if (now.state == State::kSubmitted && earlier.state == State::kRunningHealthy) {
    notices.push_back({.is_warning = true, .cause = {"Unhealthy", now.cause.message}});
  }
  if (const std::string_view warnings = WarningsOf(now); !warnings.empty() && warnings != WarningsOf(earlier)) {
    notices.push_back({.is_warning = true, .cause = {"SpecWarning", std::string(warnings)}});
  }
  AddObstacle(before, after, notices);
  for (Notice& notice : notices) notice.may_flap = true;
  return notices;
}

}  // namespace spark_operator::steps
