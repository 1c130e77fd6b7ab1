// Watches applications with their pods and budgets, and reconciles those that change.
#pragma once

#include <string>

#include "operator/controllers/application/context.h"
#include "operator/controllers/framework/controller.h"

namespace spark_operator::controllers {

class ApplicationController : public Controller {
 public:
  ApplicationController(const Executor& executor, const apis::Dialect* dialect, kube::Client* client,
                        const ApplicationOptions& options);

  ControlLoop& loop() override { return loop_; }
  void Watch(const kube::Namespaces& namespaces) override;
  Task<void> Lead() override;
  absl::Status Liveness() override;
  std::vector<metrics::Gauge> Gauges() const override;
  const ResourceStore& applications() const { return context_.applications; }
  const PodStore& pods() const { return context_.pods; }
  HistoryRecorder& recorder() { return context_.recorder; }

  // They apply from each application's next reconcile on. A live one gets that at once if it may have to stop.
  void SetSettings(const steps::Settings& settings);
  void SetPrices(const steps::Prices& prices) { context_.meter.SetPrices(prices); }

 private:
  ControlLoop::Parts Parts();
  Task<absl::Status> Leave(std::string ns);
  AdmissionQueue::Source QueueSource();
  void Changed(const std::string& key, kube::Lane lane);
  void OnApplication(const ResourceView* before, const ResourceView* after);
  void OnPolicies(const std::string& ns);
  void WakeOtherTries(const ResourceView& application);
  void OnPod(const PodView* before, const PodView* after);
  void OnExecutor(const PodView& pod, bool is_removed);
  void OnBudget(const BudgetView* before, const BudgetView* after);

  ApplicationContext context_;
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
