// The running operator: its parts, and the order in which they start, lead and stop.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operator/config/reloader.h"
#include "operator/controllers/framework/namespace_scope.h"
#include "operator/controllers/policy/policy_catalog.h"
#include "operator/controllers/sizing/history_expiry.h"
#include "operator/kube/election/elector.h"
#include "operator/runtime/kind_controller.h"

namespace spark_operator::runtime {

class Runtime {
 public:
  // Each has its own connections, so that slow Events cannot delay a reconcile, nor a reconcile the Lease's renewal.
  struct Clients {
    kube::Client* work;
    kube::Client* events;
    kube::Client* lease;
  };
  Runtime(const Executor& executor, const Clients& clients, const config::Config& config);

  // Ends after Stop, or at once when the lead is lost. `result` then says so.
  Task<void> Run();
  const absl::Status& result() const { return result_; }
  // Waits for running reconciles. A second call stops waiting, which is safe at any point.
  void Stop();

  // Those that it serves.
  const std::vector<apis::ApiGroup>& groups() const { return groups_; }

  bool MayWrite() const { return !elector_ || elector_->MayWrite(); }
  absl::Status Readiness();
  absl::Status Liveness();
  metrics::Readings Readings();

 private:
  void Apply(const config::Config& config);
  void OnList();
  void StartLeading();
  Task<void> RunController(Task<void> controller);
  Task<void> Shutdown();
  void End(absl::Status result);

  const Executor executor_;
  const std::vector<apis::ApiGroup> groups_;
  const controllers::Clock clock_;
  controllers::EventRecorder events_;
  controllers::AdmissionQueue admission_;
  std::optional<controllers::PolicyCatalog> policies_;
  controllers::HistoryExpiry history_expiry_;
  std::vector<KindController> served_;
  controllers::NamespaceScope scope_;
  config::Reloader config_;
  std::optional<kube::Elector> elector_;
  absl::Duration grace_;
  size_t running_controllers_ = 0;
  bool was_ready_ = false;
  bool leading_ = false;
  bool stopping_ = false;
  bool ended_ = false;
  absl::Status result_;
  Waiters end_;
};

}  // namespace spark_operator::runtime
