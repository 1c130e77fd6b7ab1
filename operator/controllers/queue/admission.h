// The namespaces' admission queues, which the applications of both APIs share.
//
// Nothing is stored for a queue. It is rebuilt from the caches, and only the leave to launch lives in this process.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/async/task.h"
#include "operator/kube/workqueue/work_queue.h"
#include "steps/application/admission.h"

namespace spark_operator::controllers {

// By namespace. The empty name stands for all that have no entry.
using LimitsByNamespace = std::map<std::string, steps::QueueLimits, std::less<>>;

class Admission {
 public:
  struct Applicant {
    steps::Ticket ticket;
    std::string attempt;      // Differs for each attempt of each application.
    std::string measured_at;  // Changes whenever the demand may have. Empty if that was not asked for.
  };

  // One API's applications.
  struct Member {
    std::function<bool(std::string_view ns)> is_listed;
    std::function<std::vector<std::string>(std::string_view ns)> keys;
    // `known` is the last answer, or null.
    std::function<std::optional<Applicant>(const std::string& key, const Applicant* known, bool measures)> read;
    std::function<void(const std::string& key, kube::Lane lane)> wake;
  };

  explicit Admission(const Executor& executor) : changed_(executor) {}

  size_t Join(Member member);
  void SetLimits(LimitsByNamespace limits);
  bool IsLimited(std::string_view ns) const { return LimitsOf(ns).any(); }

  // The application or its driver has changed. Safe to call from a cache's listener.
  void Touch(size_t member, const std::string& key);

  // For a limited namespace, and only while leading. Nothing until every member has listed it.
  std::optional<steps::QueuePlace> PlaceOf(size_t member, const std::string& key);

  // Wakes the applications whose turn or position has changed. It never ends.
  Task<void> Run();

 private:
  using Id = std::pair<size_t, std::string>;
  struct Entry {
    Applicant applicant;
    steps::Turn shown;
    absl::Time shown_at = absl::InfinitePast();
  };
  struct Line {
    std::map<Id, Entry> entries;
    std::set<Id> touched;
    absl::Time good_until = absl::InfinitePast();
  };

  const steps::QueueLimits& LimitsOf(std::string_view ns) const;
  bool IsListed(std::string_view ns) const;
  void Refresh(const std::string& ns, Line& line);
  bool Reread(const Id& id, bool measures, Line& line);
  void Plan(const steps::QueueLimits& limits, Line& line);

  std::vector<Member> members_;
  LimitsByNamespace limits_;
  std::map<std::string, Line, std::less<>> lines_;
  Waiters changed_;
};

}  // namespace spark_operator::controllers
