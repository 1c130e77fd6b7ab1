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

// Urgent keys go first, so that a burst of new work does not delay what is already running.
enum class Lane { kUrgent, kBulk };

class WorkQueue {
 public:
  explicit WorkQueue(absl::Duration max_backoff) : max_backoff_(max_backoff) {}

  // Duplicates collapse. A key that is being worked on runs once more afterwards.
  void Add(const std::string& key, Lane lane, absl::Time now);
  // Of two times for a key the earlier wins.
  void AddAt(const std::string& key, absl::Time due);

  // Hands out a key to one worker, and drops its timer: each run sets the next one afresh.
  std::optional<std::string> Take(absl::Time now);
  // The running work is about to look at everything afresh, so what was added until now needs no further run.
  void CatchUp(const std::string& key) { items_.at(key).wanted.reset(); }
  // One of these ends each run. Failures back off by key, and share a rate limit, both up to `max_backoff`.
  void Succeeded(const std::string& key);
  void Failed(const std::string& key, absl::Time now);

  absl::Time NextDue() const { return timers_.empty() ? absl::InfiniteFuture() : timers_.begin()->first; }
  size_t size() const { return items_.size(); }

  // The keys that wait for a worker and nothing else.
  struct Backlog {
    size_t depth = 0;
    absl::Duration age;
  };
  Backlog backlog(absl::Time now) const;

 private:
  struct Item {
    std::optional<Lane> wanted;                 // Set from Add until Take.
    std::list<std::string>::iterator position;  // Valid while wanted and not running.
    absl::Time wanted_since;
    bool running = false;
    absl::Time due = absl::InfiniteFuture();
    absl::Duration backoff;
  };

  std::list<std::string>& Line(Lane lane) { return lines_[static_cast<size_t>(lane)]; }
  void Enqueue(const std::string& key, Item& item);
  void ClearTimer(const std::string& key, Item& item);
  void Finish(const std::string& key);

  const absl::Duration max_backoff_;
  absl::flat_hash_map<std::string, Item> items_;
  std::array<std::list<std::string>, 2> lines_;
  std::set<std::pair<absl::Time, std::string>> timers_;
  TokenBucket retries_{10, 100};
};

}  // namespace spark_operator::kube
