// Which key to work on next. No I/O, and time is an argument.
#pragma once

#include <array>
#include <list>
#include <optional>
#include <set>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "operator/kube/token_bucket.h"

namespace spark_operator::kube {

// A key's priority. Urgent keys go first, so that a burst of new work does not delay what is already running.
enum class Lane { kUrgent, kBulk };

class WorkQueue {
 public:
  explicit WorkQueue(absl::Duration max_backoff) : max_backoff_(max_backoff) {}

  // Duplicates collapse. A key that is being worked on runs once more afterwards.
  void Add(const std::string& key, Lane lane, absl::Time now);
  // Adds the key once it is due. If the key already has a timer, the earlier time wins.
  void AddAt(const std::string& key, absl::Time due);

  // Hands out a key to one worker, and drops its timer: each run sets the next one afresh.
  std::optional<std::string> Take(absl::Time now);
  // Cancels the extra run that an Add has asked for. For a worker that is about to read the latest state anyway.
  void CatchUp(const std::string& key) { items_.at(key).dirty.reset(); }
  // One of these ends each run. Failures back off by key, and share a rate limit, both up to `max_backoff`.
  // An Add during a failed run waits for the retry, or the run's own writes could make it loop without a pause.
  void Succeeded(const std::string& key);
  void Failed(const std::string& key, absl::Time now, absl::Duration least_pause = absl::ZeroDuration());

  absl::Time NextDue() const { return timers_.empty() ? absl::InfiniteFuture() : timers_.begin()->first; }
  size_t size() const { return items_.size(); }

  // The keys that are ready and wait for a free worker, and how long the oldest has waited.
  struct Backlog {
    size_t depth = 0;
    absl::Duration age;
  };
  Backlog backlog(absl::Time now) const;

 private:
  struct Item {
    std::optional<Lane> dirty;                  // Set from Add until Take.
    std::list<std::string>::iterator position;  // Valid while dirty and not running.
    absl::Time dirty_since;
    bool running = false;
    absl::Time due = absl::InfiniteFuture();
    absl::Duration backoff;
  };

  std::list<std::string>& Queue(Lane lane) { return queues_[static_cast<size_t>(lane)]; }
  void Enqueue(const std::string& key, Item& item);
  void ClearTimer(const std::string& key, Item& item);
  void Finish(const std::string& key);

  const absl::Duration max_backoff_;
  absl::flat_hash_map<std::string, Item> items_;
  std::array<std::list<std::string>, 2> queues_;
  std::set<std::pair<absl::Time, std::string>> timers_;
  TokenBucket retries_{10, 100};
};

}  // namespace spark_operator::kube
