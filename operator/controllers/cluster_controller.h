// Watches SparkClusters and their objects, and reconciles those that change.
#pragma once

#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "operator/controllers/cluster_reconcile.h"
#include "operator/kube/dispatcher.h"
#include "operator/kube/reflector.h"

namespace spark_operator::controllers {

// It has no say in readiness: applications run on clusters that lack this CRD, or give no rights to it.
class ClusterController {
 public:
  ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options);

  // Ends after Stop.
  Task<void> Run();
  void Stop(absl::Duration grace) { dispatcher_.Stop(grace); }

  absl::Time BusySince() const { return dispatcher_.BusySince(); }
  StatusRecorder& recorder() { return context_.recorder; }

 private:
  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  // The watches of members begin with the first cluster, so that those who have none do not pay for them.
  const std::list<kube::Reflector>& WatchMembers(const std::string& ns);
  void OnMember(const kube::Object* before, const kube::Object* after);
  void OnPod(const kube::Object* before, const kube::Object* after);

  const Executor executor_;
  kube::Client* const client_;
  const bool all_namespaces_;
  ClusterContext context_;
  kube::Dispatcher dispatcher_;
  std::list<kube::Reflector> reflectors_;
  std::map<std::string, std::list<kube::Reflector>> member_reflectors_;  // By namespace.
  std::set<std::string> awaiting_lists_;
};

}  // namespace spark_operator::controllers
