// Watches applications with their pods and budgets, and reconciles those that change.
#pragma once

#include <string>

#include "operator/controllers/application/reconcile.h"
#include "operator/controllers/framework/controller.h"

namespace spark_operator::controllers {

class ApplicationController : public Controller {
 public:
  ApplicationController(const Executor& executor, const apis::Dialect* dialect, kube::Client* client,
                        const ControllerOptions& options);

  ControlLoop& loop() override { return loop_; }
  const kube::Cache& applications() const { return context_.applications.cache(); }
  const kube::Cache& pods() const { return context_.pods.cache(); }
  StatusRecorder& recorder() { return context_.recorder; }

  // From each application's next reconcile on.
  void SetSettings(const steps::Settings& settings) { context_.options.settings = settings; }

 private:
  ControlLoop::Parts Parts();
  Task<absl::Status> Leave(std::string ns);
  Admission::Member Membership();
  void TouchQueue(const std::string& key) const;
  void Changed(const std::string& key, kube::Lane lane);
  void OnApplication(const kube::Object* before, const kube::Object* after);
  void OnPod(const PodView* before, const PodView* after);
  void OnExecutor(const PodView* before, const PodView* after);
  void OnBudget(const kube::Object* before, const kube::Object* after);

  ReconcileContext context_;
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
