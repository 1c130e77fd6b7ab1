// Clearing up what no step will come back to.
#pragma once

#include <string>

#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {

// Frees the drivers whose application of this name went without us, and an application that has left the
// selector, with its drivers. It sends no request if there is neither.
Task<absl::Status> ReleaseAbandoned(ReconcileContext* context, std::string ns, std::string name);

// The server deletes a pod in two steps, and stops after the first if its client dies. This repeats such a request.
Task<absl::Status> FinishDeletions(ReconcileContext* context, std::string application_key);

}  // namespace spark_operator::controllers
