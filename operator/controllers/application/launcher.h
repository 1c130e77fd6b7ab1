// The requests that create an attempt's objects, find its driver, and delete its companions.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/controllers/application/attempt_memory.h"
#include "operator/controllers/application/pod_view.h"
#include "operator/controllers/framework/clock.h"

namespace spark_operator::controllers {

struct FoundDriver {
  PodPtr pod;                               // Null if there is none.
  std::optional<steps::Refusal> unwatched;  // Why it is not in the cache, if it is not.
};

class Launcher {
 public:
  Launcher(const apis::ApiNames* names, kube::Client* client, PodStore* pods, Clock clock)
      : names_(names), client_(client), pods_(pods), clock_(std::move(clock)) {}

  // The pod comes last, so a pod that exists implies all the rest. A failure goes into `memory`.
  Task<void> Launch(kube::ObjectMeta application, spark::DriverObjects objects, AttemptMemory* memory);

  // Fills in the defaults of `memory`. A ConfigMap that does not exist is no error.
  Task<absl::Status> ReadDefaults(kube::ObjectMeta application, std::string map, AttemptMemory* memory);

  // Asks the server for the attempt's driver.
  Task<absl::StatusOr<FoundDriver>> FindDriver(kube::ObjectMeta application, std::string name, steps::Status status);

  // As request::TakeBackPod.
  Task<absl::Status> TakeBack(kube::ObjectMeta application, PodPtr pod, int64_t attempt);

  // Gives a driver that was launched elsewhere the finalizer and the attempt that ours have.
  Task<absl::StatusOr<PodPtr>> Hold(const PodPtr& driver, int64_t attempt);

  Task<absl::Status> DeleteCompanions(kube::ObjectMeta application, std::vector<Companion> companions);

 private:
  Task<std::optional<steps::Refusal>> TryLaunch(kube::ObjectMeta application, spark::DriverObjects objects,
                                                AttemptMemory* memory);
  Task<absl::Status> CreateAll(kube::ObjectMeta application, spark::DriverObjects objects, AttemptMemory* memory);

  const apis::ApiNames* const names_;
  kube::Client* const client_;
  PodStore* const pods_;
  const Clock clock_;
};

}  // namespace spark_operator::controllers
