// Watches SparkConnects with their pods and Services, and keeps one server running for each.
#pragma once

#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/controllers/connect/connect_view.h"
#include "operator/controllers/framework/controller.h"
#include "operator/controllers/framework/event_recorder.h"
#include "operator/controllers/framework/options.h"

namespace spark_operator::controllers {

class ConnectController : public Controller {
 public:
  ConnectController(const Executor& executor, kube::Client* client, EventRecorder* events,
                    const ControllerOptions& options);

  ControlLoop& loop() override { return loop_; }

 private:
  // What this process has learnt about one server. Losing it costs requests, never correctness.
  struct Memory {
    std::string uid;
    int failures = 0;  // Since it was last ready.
  };
  using ServerPtr = std::shared_ptr<const ConnectPodView>;

  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  Task<absl::Status> ConvergeService(kube::ObjectMeta connect, Json wanted);
  // Returns when to look again.
  Task<absl::StatusOr<absl::Time>> ConvergeServer(kube::ObjectMeta connect, apis::kubeflow::ConnectObjects wanted,
                                                  Memory* memory);
  Task<absl::Status> CreateServer(kube::ObjectMeta connect, apis::kubeflow::ConnectObjects wanted);
  ServerPtr ServerOf(const kube::ObjectMeta& connect) const;
  std::vector<kube::ObjectPtr> ServicesOf(const kube::ObjectMeta& connect) const;
  apis::kubeflow::ConnectState Observe(const kube::ObjectMeta& connect) const;
  void OnPod(const kube::Object* before, const kube::Object* after);
  void OnService(const kube::Object* before, const kube::Object* after);
  void Wake(const std::string& key);

  kube::Client* const client_;
  EventRecorder* const events_;
  kube::Store connects_;
  kube::Store pods_;
  kube::Store services_;
  absl::node_hash_map<std::string, Memory> memories_;  // By key.
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
