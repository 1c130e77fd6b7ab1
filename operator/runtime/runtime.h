// The running operator: its parts, and the order in which they start, lead and stop.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operator/apis/apache/application/apache.h"
#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/config/reloader.h"
#include "operator/controllers/application/application_controller.h"
#include "operator/controllers/framework/event_recorder.h"
#include "operator/controllers/framework/namespace_scope.h"
#include "operator/kube/election/elector.h"

namespace spark_operator::cli {

class Runtime {
 public:
  // Each has connections of its own, so that slow Events hold up no reconcile, and no reconcile a renewal.
  struct Clients {
    kube::Client* work;
    kube::Client* events;
    kube::Client* lease;
  };
  Runtime(const Executor& executor, const Clients& clients, const Config& config);

  // Ends after Stop, or at once when the lead is lost. `result` then says so.
  Task<void> Run();
  const absl::Status& result() const { return result_; }
  // A second call ends the wait for running reconciles. Being cut off at any point is safe.
  void Stop();

  bool MayWrite() const { return !elector_ || elector_->MayWrite(); }
  absl::Status Readiness();
  absl::Status Liveness();
  metrics::Readings Readings();

 private:
  struct Served {
    std::unique_ptr<controllers::Controller> controller;
    std::string_view gauge;
    std::string_view queue;
    std::vector<std::string_view> states;  // One that empties must read zero, and not keep its last value in a graph.
  };

  controllers::ApplicationController& ServeApplications(const apis::Dialect* dialect, kube::Client* client,
                                                        const Config& config, Served served);
  void ServeApache(kube::Client* client, const Config& config);
  void ServeKubeflow(kube::Client* client, const Config& config);
  void Apply(const Config& config);
  void OnReady();
  void StartLeading();
  Task<void> RunController(Task<void> controller);
  Task<void> WindDown();
  void End(absl::Status result);

  const Executor executor_;
  const apis::Apache apache_;
  const apis::kubeflow::Kubeflow kubeflow_;
  controllers::EventRecorder events_;
  controllers::Admission admission_;
  std::vector<Served> served_;
  // Only these have a say in readiness: applications run on clusters that lack the other kinds.
  std::vector<controllers::ApplicationController*> applications_;
  controllers::ApplicationController* kubeflow_applications_ = nullptr;
  controllers::NamespaceScope scope_;
  LiveConfig config_;
  std::optional<kube::Elector> elector_;
  absl::Duration grace_;
  size_t running_controllers_ = 0;
  bool leading_ = false;
  bool stopping_ = false;
  bool ended_ = false;
  absl::Status result_;
  Waiters end_;
};

}  // namespace spark_operator::cli
