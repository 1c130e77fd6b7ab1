#include "sentinel/health_manager.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace spark_operator::sentinel {

std::optional<absl::Duration> HealthManager::Reconciled(const std::string& key, const Revision& revision,
                                                        absl::Time now) {
  Sentinel& sentinel = sentinels_[key];
  const Revision before = std::exchange(sentinel.seen, revision);
  // A sentinel that was made anew knows nothing of its predecessor's touch.
  if (before.uid != revision.uid) sentinel.awaited.reset();
  if (sentinel.Owes()) return std::nullopt;
  sentinel.is_missed = false;
  if (revision.generation <= before.generation || !std::exchange(sentinel.is_timed, false)) return std::nullopt;
  return now - sentinel.touched_at;
}

std::optional<std::string> HealthManager::TakeDue(absl::Time now) {
  const auto longest_ago =
      std::ranges::min_element(sentinels_, {}, [](const auto& entry) { return entry.second.touched_at; });
  if (longest_ago == sentinels_.end() || now < longest_ago->second.touched_at + delay_) return std::nullopt;
  longest_ago->second.touched_at = now;
  longest_ago->second.is_timed = true;
  return longest_ago->first;
}

absl::Time HealthManager::NextDue() const {
  absl::Time due = absl::InfiniteFuture();
  for (const auto& [key, sentinel] : sentinels_) due = std::min(due, sentinel.touched_at + delay_);
  return due;
}

void HealthManager::Touched(const std::string& key, const Revision& result) {
  const auto found = sentinels_.find(key);
  if (found == sentinels_.end()) return;
  found->second.is_missed = found->second.Owes();
  found->second.awaited = result;
}

void HealthManager::TouchFailed(const std::string& key) {
  const auto found = sentinels_.find(key);
  if (found != sentinels_.end()) found->second = {.seen = found->second.seen, .touched_at = found->second.touched_at};
}

absl::Status HealthManager::Health() const {
  for (const auto& [key, sentinel] : sentinels_) {
    if (!sentinel.is_missed) continue;
    return absl::InternalError(absl::StrCat("a change to the sentinel ", key, " did not reach a worker within ",
                                            absl::FormatDuration(delay_)));
  }
  return absl::OkStatus();
}

size_t HealthManager::missed() const {
  return std::ranges::count_if(sentinels_, [](const auto& entry) { return entry.second.is_missed; });
}

}  // namespace spark_operator::sentinel
