// The requests that bring an attempt's objects into being, find its driver, and take its companions away.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/controllers/marks.h"
#include "operator/controllers/pod_view.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

// What this process has learnt about one attempt. Losing it costs requests, never correctness.
struct AttemptMemory {
  std::string application_uid;
  int64_t attempt = 0;
  absl::Time inherited_at;  // When it was first seen, or the infinite past once this process launches it.
  std::string driver_name;
  bool driver_may_exist = false;
  bool was_queued = false;
  std::optional<steps::EventReading> events;

  // These are about one generation of the spec.
  int64_t generation = 0;
  std::optional<steps::LaunchFailure> failure;
  std::string warnings;

  // Companions that no pod lists yet. One without a uid was asked for, and may exist.
  std::vector<Companion> unlisted;

  // The spark-defaults.conf that one generation names. It is read once, so that a retry builds the same objects.
  int64_t defaults_generation = 0;
  absl::StatusOr<std::string> defaults = std::string();

  steps::Executors removed_executors;                         // They ended and went before status could say how.
  std::map<int64_t, steps::FailedExecutor> removed_failures;  // Likewise, before status could count them. By id.
  std::set<std::string> beyond_resize;  // The uids of executors whose memory limit the server will not change.

  std::string unconfirmed_budget;  // Its name, if a request to create it got no clear answer.
  std::optional<steps::BudgetFailure> budget_failure;
};

class Launcher {
 public:
  Launcher(const apis::ApiNames* names, kube::Client* client, kube::Store* pods)
      : names_(names), client_(client), pods_(pods) {}

  // The pod comes last, so a pod that exists implies all the rest. A failure goes into `memory`.
  Task<void> Launch(kube::ObjectMeta application, spark::DriverObjects objects, AttemptMemory* memory);

  // Fills in the defaults of `memory`. A ConfigMap that does not exist is no error.
  Task<absl::Status> ReadDefaults(kube::ObjectMeta application, std::string map, AttemptMemory* memory);

  // Asks the server for the attempt's driver, which is in the cache afterwards if it exists.
  Task<absl::StatusOr<bool>> FindDriver(kube::ObjectMeta application, std::string name, AttemptMemory* memory);

  // Gives a driver that was launched elsewhere the finalizer and the attempt that ours have.
  Task<absl::StatusOr<kube::ObjectPtr>> Hold(kube::ObjectPtr driver, int64_t attempt);

  Task<absl::Status> DeleteCompanions(kube::ObjectMeta application, std::vector<Companion> companions);

 private:
  Task<absl::Status> CreateAll(kube::ObjectMeta application, spark::DriverObjects objects, AttemptMemory* memory);

  const apis::ApiNames* const names_;
  kube::Client* const client_;
  kube::Store* const pods_;
};

kube::Resource ResourceOf(const apis::ApiNames& names);

// Makes the application the owner, and notes the attempt and the generation.
void Mark(const apis::ApiNames& names, const kube::ObjectMeta& application, int64_t attempt, Json& object);

}  // namespace spark_operator::controllers
