// Taking our finalizers off what no pass will come back to.
#pragma once

#include <string>

#include "operator/controllers/reconcile.h"

namespace spark_operator::controllers {

// Frees the drivers whose application of this name went without us, and an application that has left the
// selector, with its drivers. It sends no request if there is neither.
Task<absl::Status> ReleaseAbandoned(ReconcileContext* context, std::string ns, std::string name);

}  // namespace spark_operator::controllers
