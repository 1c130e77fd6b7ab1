// A random life of one application, in which pods change, the owner edits and suspends, a rival wants the queue's slot,
// replies get lost and the operator crashes. It checks the guarantees as it goes.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "steps/application/steps.h"

namespace spark_operator::steps {

// Multiplies the number of lives that a test runs. The sanitized build is in the quick set, and far slower.
#ifdef __SANITIZE_ADDRESS__
inline constexpr uint64_t kLivesFactor = 1;
#else
inline constexpr uint64_t kLivesFactor = 20;
#endif

// Where status is kept between reconciles. This one loses nothing.
class StatusStorage {
 public:
  virtual ~StatusStorage() = default;

  // False if there was nothing to write.
  virtual bool Write(const Snapshot& /*in*/, const Status& status) { return std::exchange(status_, status) != status; }
  virtual Status Read() const { return status_; }
  // What a user would see, for the trace.
  virtual std::string Show() const { return ""; }

 private:
  Status status_;
};

struct WorldOptions {
  // The two sets of policies that the APIs pick.
  enum class Policies { kConsecutiveRestarts, kTotalRestartsAndReruns };

  Policies policies = Policies::kConsecutiveRestarts;
  bool has_run_policy = true;  // What the upstream CRDs lack: retryPolicy, runLimits and the state Suspended.
  bool crash_forgets_failed_launches = true;
};

class World {
 public:
  World(uint64_t seed, const WorldOptions& options, StatusStorage* storage);

  // Returns the trace: every request, and at every wait its timer, the queue and what the storage shows.
  std::vector<std::string> Live();

 private:
  enum class Rival { kAbsent, kWaits, kRuns };

  int64_t Below(int limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int count) { return Below(count) == 0; }
  void DrawPolicies();

  // What happens to the application.
  void Disturb();
  void DisturbPod();
  void Exit(int code);
  void DeletePod(bool force);
  void Crash();

  // The controller's part. It stops early rather than send more than `max_requests`.
  void Reconcile(int64_t max_requests);
  void Load();
  void Observe();
  void RunQueue();
  void Perform(const Request& request);
  void Launch();

  void CheckEntries(const Status& status);
  void CheckOutcome(const Entry& ending, int64_t attempt);
  void CheckWait(const Decision& decision);
  bool IsSettled() const;

  std::mt19937_64 engine_;
  const WorldOptions options_;
  StatusStorage& storage_;
  Snapshot in_;
  std::optional<absl::Time> wake_at_;
  std::vector<std::string> trace_;
  bool calm_ = false;
  int edits_ = 0;

  std::optional<Driver> pod_;
  int64_t pod_attempt_ = 0;
  std::vector<FailedExecutor> failed_executors_;  // Of that pod.
  bool companions_ = false;

  bool has_queue_ = false;
  Rival rival_ = Rival::kAbsent;
  std::optional<QueueEntry> queue_entry_;

  std::optional<absl::Time> first_launch_;
  std::optional<absl::Time> last_launch_;
  std::set<int64_t> suspended_attempts_;
  // By attempt.
  std::map<int64_t, State> truth_;
  std::map<int64_t, int> launches_;
  std::map<int64_t, int> outcomes_;
  std::map<int64_t, bool> has_ended_;
};

}  // namespace spark_operator::steps
