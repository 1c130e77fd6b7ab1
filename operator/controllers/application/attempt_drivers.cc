#include "operator/controllers/application/attempt_drivers.h"

#include <algorithm>
#include <tuple>

#include "steps/application/ending/release.h"

namespace spark_operator::controllers {
namespace {

// Of several that could be the driver. A copy is younger than its original, and has another name.
PodPtr Likeliest(const std::vector<PodPtr>& candidates, const std::string& known_uid, const DriverClues& clues) {
  if (candidates.size() <= 1) return candidates.empty() ? nullptr : candidates.front();
  const std::string name = clues.name ? clues.name() : "";
  return std::ranges::min(candidates, {}, [&](const PodPtr& pod) {
    const bool is_foreign = !pod->driver->attempt;
    return std::tuple(pod->meta.uid != known_uid, is_foreign, is_foreign && pod->meta.deletion_time,
                      pod->meta.name != name, pod->created);
  });
}

}  // namespace

AttemptDrivers SortDrivers(const std::vector<PodPtr>& drivers, std::string_view application_uid,
                           const steps::Status& status, const DriverClues& clues) {
  const std::string& known_uid = status.driver_uid.empty() ? clues.uid : status.driver_uid;
  const auto is_ours_now = [&](const PodPtr& pod) {
    if (pod->owner_uid != application_uid) return false;
    if (!known_uid.empty() && pod->meta.uid == known_uid) return true;
    // A later attempt's pod means that status was put back, and launching beside it would run the job twice.
    return pod->driver->attempt >= status.attempt.id &&
           (known_uid.empty() || (clues.may_be_restored && pod->was_restored));
  };
  // Another operator's driver names no attempt. One that is going is the last attempt's if this one has
  // yet to launch, or has a driver of ours.
  const bool expects_none = std::ranges::any_of(drivers, is_ours_now) ||
                            (!status.history.empty() && status.phase() == steps::Phase::kInitializing &&
                             (status.attempt.id > 0 || status.current().state == steps::State::kScheduledToRestart));
  const auto is_foreign_now = [&](const PodPtr& pod) {
    return pod->owner_uid == application_uid && !pod->driver->attempt && !(expects_none && pod->meta.deletion_time);
  };
  std::vector<PodPtr> candidates = drivers;
  std::erase_if(candidates, [&](const PodPtr& pod) { return !is_ours_now(pod) && !is_foreign_now(pod); });
  AttemptDrivers sorted = {.current = Likeliest(candidates, known_uid, clues)};
  for (const PodPtr& pod : drivers) {
    const bool is_surplus = pod->owner_uid == application_uid && pod != sorted.current && !is_foreign_now(pod);
    if (is_surplus && !steps::IsDoneWith(pod->driver->observed)) sorted.stray = pod;
  }
  return sorted;
}

}  // namespace spark_operator::controllers
