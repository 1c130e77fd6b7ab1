// One pass over one application: snapshot, decide, record, perform, and again until it has to wait.
#pragma once

#include <optional>
#include <string>

#include "absl/container/node_hash_map.h"
#include "operator/controllers/application/budgets.h"
#include "operator/controllers/application/launcher.h"
#include "operator/controllers/framework/control_loop.h"
#include "operator/controllers/framework/options.h"
#include "operator/controllers/framework/resource_view.h"
#include "operator/controllers/framework/status_recorder.h"
#include "operator/controllers/queue/admission.h"
#include "steps/application/decision.h"

namespace spark_operator::controllers {

// What all passes share.
struct ReconcileContext {
  ReconcileContext(const apis::Dialect* dialect, kube::Client* client, const ControllerOptions& options);

  const apis::Dialect* const dialect;
  kube::Client* const client;
  ControllerOptions options;
  ControlLoop* loop = nullptr;
  size_t member = 0;  // Its number in `options.admission`.
  kube::Store applications;
  kube::Store pods;
  StatusRecorder recorder;
  Launcher launcher;
  Budgets budgets;
  absl::node_hash_map<std::string, AttemptMemory> memories;  // By key, for applications that have not ended.
  absl::node_hash_map<std::string, std::string> departed;  // By key, the uids of those that may have left the selector.
  absl::node_hash_map<std::string, std::string> recording;  // By key, the versions whose status is being written.
};

// Returns when to run again. Only one pass over a key may run at a time.
Task<absl::StatusOr<absl::Time>> Reconcile(ReconcileContext* context, std::string key);

}  // namespace spark_operator::controllers
