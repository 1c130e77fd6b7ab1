// Watches SparkClusters and their objects, and reconciles those that change.
#pragma once

#include <set>
#include <string>

#include "operator/controllers/cluster/cluster_reconcile.h"
#include "operator/controllers/framework/controller.h"

namespace spark_operator::controllers {

class ClusterController : public Controller {
 public:
  ClusterController(const Executor& executor, kube::Client* client, const ControllerOptions& options);

  void Watch(const kube::Namespaces& namespaces) override;
  Task<void> Lead() override;
  absl::Status Liveness() override;

  ControlLoop& loop() override { return loop_; }
  HistoryRecorder& recorder() { return context_.recorder; }

 private:
  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  // The watches of members begin with the first cluster, so that an installation without clusters does not pay for
  // them.
  void WatchMembers(const std::string& ns);
  void OnCluster(const ResourceView* before, const ResourceView* after);
  void OnMember(const OwnedView* before, const OwnedView* after);
  void OnPod(const ClusterPodView* before, const ClusterPodView* after);

  ClusterContext context_;
  ControlLoop loop_;
  kube::WatchSet members_;
  std::set<std::string> awaiting_lists_;
};

}  // namespace spark_operator::controllers
