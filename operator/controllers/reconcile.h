// One pass over one application: snapshot, decide, record, perform, and again until it has to wait.
#pragma once

#include <optional>
#include <string>

#include "absl/container/node_hash_map.h"
#include "operator/controllers/application_view.h"
#include "operator/controllers/launcher.h"
#include "operator/controllers/status_recorder.h"
#include "steps/decision.h"

namespace spark_operator::controllers {

// What all passes share.
struct ReconcileContext {
  ReconcileContext(const apis::Dialect* dialect, kube::Client* client, const steps::Settings& settings);

  const apis::Dialect* const dialect;
  const steps::Settings settings;
  kube::Store applications;
  kube::Store pods;
  StatusRecorder recorder;
  Launcher launcher;
  absl::node_hash_map<std::string, AttemptMemory> memories;  // By key, for applications that have not ended.
};

// Returns when to run again. Only one pass over a key may run at a time.
Task<absl::StatusOr<absl::Time>> Reconcile(ReconcileContext* context, std::string key);

}  // namespace spark_operator::controllers
