// When to touch each sentinel, and whether the operator saw the touch in time. Time is an argument.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace spark_operator::sentinel {

struct Revision {
  std::string uid;
  int64_t generation = 0;
};

// A sentinel is missed when one touch is still unanswered as the next one succeeds. That second success shows
// that the API server works and the sentinel exists, so that the fault is ours and a restart could help.
class HealthManager {
 public:
  // The time between touches, and so the time that an answer may take.
  void set_delay(absl::Duration delay) { delay_ = delay; }

  // A worker had this revision in its hands. Returns the round trip, if it answers a touch.
  std::optional<absl::Duration> Reconciled(const std::string& key, const Revision& revision, absl::Time now);
  void Forget(const std::string& key) { sentinels_.erase(key); }

  // The sentinel to touch now, if any. Report how that went before asking again.
  std::optional<std::string> TakeDue(absl::Time now);
  absl::Time NextDue() const;
  void Touched(const std::string& key, const Revision& result);
  void TouchFailed(const std::string& key);

  // Names a missed sentinel, if there is one.
  absl::Status Health() const;
  size_t size() const { return sentinels_.size(); }
  size_t missed() const;

 private:
  struct Sentinel {
    bool Owes() const { return awaited && (awaited->uid != seen.uid || awaited->generation > seen.generation); }

    Revision seen;
    std::optional<Revision> awaited;
    absl::Time touched_at = absl::InfinitePast();
    bool is_timed = false;
    bool is_missed = false;
  };

  absl::Duration delay_ = absl::Minutes(1);
  std::map<std::string, Sentinel> sentinels_;
};

}  // namespace spark_operator::sentinel
