// Watches SparkClusters and their objects, and reconciles those that change.
#pragma once

#include <set>
#include <string>

#include "operator/controllers/cluster_reconcile.h"
#include "operator/controllers/control_loop.h"

namespace spark_operator::controllers {

// It has no say in readiness: applications run on clusters that lack this CRD, or give no rights to it.
class ClusterController {
 public:
  ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options);

  // These three stand in for the loop's, to include the clusters' objects.
  void Watch(const kube::Namespaces& namespaces);
  Task<void> Lead();
  absl::Status Liveness() const;

  ControlLoop& loop() { return loop_; }
  StatusRecorder& recorder() { return context_.recorder; }

 private:
  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  // The watches of members begin with the first cluster, so that those who have none do not pay for them.
  void WatchMembers(const std::string& ns);
  void OnCluster(const kube::Object* before, const kube::Object* after);
  void OnMember(const kube::Object* before, const kube::Object* after);
  void OnPod(const kube::Object* before, const kube::Object* after);

  ClusterContext context_;
  ControlLoop loop_;
  kube::WatchSet members_;
  std::set<std::string> awaiting_lists_;
};

}  // namespace spark_operator::controllers
