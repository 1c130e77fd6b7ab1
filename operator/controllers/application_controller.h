// Watches applications and their pods, and reconciles those that change.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "operator/controllers/reconcile.h"
#include "operator/kube/dispatcher.h"
#include "operator/kube/reflector.h"

namespace spark_operator::controllers {

class ApplicationController {
 public:
  ApplicationController(const Executor& executor, const apis::Dialect* dialect, kube::Client* client,
                        const ControllerOptions& options);

  // Reconciles nothing until every cache is filled. Ends after Stop.
  Task<void> Run();
  void Stop(absl::Duration grace);

  // OK from the first reconcile until Stop. Otherwise, what is in the way.
  absl::Status Readiness() const;
  absl::Time BusySince() const { return dispatcher_.BusySince(); }

  StatusRecorder& recorder() { return context_.recorder; }

 private:
  void OnApplication(const kube::Object* before, const kube::Object* after);
  void OnPod(const PodView* before, const PodView* after);

  const Executor executor_;
  ReconcileContext context_;
  kube::Dispatcher dispatcher_;
  std::list<kube::Reflector> reflectors_;
  Waiters synced_;
  bool stopping_ = false;
};

}  // namespace spark_operator::controllers
