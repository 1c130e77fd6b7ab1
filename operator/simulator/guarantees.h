// Checks the guarantees of docs/design.md at every change that the API server stores, and writes the trace.
#pragma once

#include <map>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/simulator/world.h"

namespace spark_operator::simulator {

const apis::Dialect& DialectOf(const Json& application);
steps::Status StatusOf(const Json& application);

class Guarantees {
 public:
  // It must listen ahead of the kubelets, which it tells of the pods that are surplus.
  explicit Guarantees(World* world);

  // The uid of the pod that decides that attempt, or the empty string.
  const std::string& DriverOf(const Json& application, int64_t attempt) const;

 private:
  void OnChange(const ApiServer::Change& change, const Call& cause);
  void OnPod(const Json* before, const Json* after, const Call& cause);
  void OnNewDriver(const Json& pod, const Call& cause);
  void CheckLaunch(const Json& pod, const Json& application);
  void CheckRelease(const Json& pod);
  void CheckForcedDeletion(const Json& pod);
  void CheckStatus(const Json& before, const Json& after);
  void CheckEnding(const Json& application, const steps::Status& status, const steps::Entry& ending);
  void CheckRun(const Json& run, const Call& cause);

  World& world_;
  StringMap drivers_;                               // By the application's uid and the attempt.
  std::map<std::string, absl::Time> first_launch_;  // By the application's uid.
  std::set<std::string> ticks_;                     // With the schedule's uid.
  std::map<std::string, std::vector<std::string>> drivers_of_task_;
};

}  // namespace spark_operator::simulator
