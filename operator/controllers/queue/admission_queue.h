// The namespaces' admission queues, which the applications of all APIs share. steps::PlanQueue decides; this keeps its
// input up to date and wakes the applications.
//
// Nothing is stored for a queue. It is rebuilt from the caches, and only a fresh admission lives in this process alone.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/async/task.h"
#include "operator/controllers/framework/clock.h"
#include "operator/kube/workqueue/work_queue.h"
#include "steps/queue/queue.h"

namespace spark_operator::controllers {

// By namespace. The empty name stands for all that have no entry.
using LimitsByNamespace = std::map<std::string, steps::QueueLimits, std::less<>>;

class AdmissionQueue {
 public:
  // An application as it was last read from the caches.
  struct Reading {
    steps::QueueEntry entry;
    std::string attempt;         // Differs for each attempt of each application.
    std::string demand_version;  // Changes whenever the demand may have. Empty if the demand was not computed.
  };

  // One API's applications.
  struct Source {
    std::function<bool(std::string_view ns)> is_listed;
    std::function<std::vector<std::string>(std::string_view ns)> keys;
    // `known` is the last reading, or null.
    std::function<std::optional<Reading>(const std::string& key, const Reading* known, bool needs_demand)> read;
    std::function<void(const std::string& key, kube::Lane lane)> wake;
  };

  explicit AdmissionQueue(const Executor& executor, Clock clock = {}) : clock_(std::move(clock)), changed_(executor) {}

  // Returns the number by which the calls below name that source.
  size_t AddSource(Source source);
  void SetLimits(LimitsByNamespace limits);
  bool IsLimited(std::string_view ns) const { return LimitsOf(ns).any(); }

  // The application or its driver has changed. Safe to call from a cache's listener.
  void Invalidate(size_t source, const std::string& key);

  // For a limited namespace, and only while leading. Nothing until every source has listed it.
  std::optional<steps::QueuePlace> PlaceOf(size_t source, const std::string& key);

  // Wakes the applications whose standing has changed. It never ends.
  Task<void> Run();

 private:
  using Id = std::pair<size_t, std::string>;
  struct Member {
    Reading reading;
    steps::Standing shown;  // What its steps are told.
    absl::Time shown_at = absl::InfinitePast();
  };
  struct Line {
    std::map<Id, Member> members;
    std::set<Id> stale;
    absl::Time good_until = absl::InfinitePast();
  };

  const steps::QueueLimits& LimitsOf(std::string_view ns) const;
  bool IsListed(std::string_view ns) const;
  void Refresh(const std::string& ns, Line& line);
  bool Reread(const Id& id, bool needs_demand, Line& line);
  void Plan(const steps::QueueLimits& limits, Line& line);

  const Clock clock_;
  std::vector<Source> sources_;
  LimitsByNamespace limits_;
  std::map<std::string, Line, std::less<>> lines_;
  Waiters changed_;
};

}  // namespace spark_operator::controllers
