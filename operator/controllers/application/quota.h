// Whether a driver and its first executors all fit into a namespace's ResourceQuotas.
#pragma once

#include <string>

#include "operator/kube/client.h"
#include "operator/spark/resources.h"

namespace spark_operator::controllers {

// Fails as the API server would: for good if they can never fit, and otherwise as a quota shortage.
// Quotas with scopes are passed over.
Task<absl::Status> CheckQuotas(kube::Client* client, std::string ns, spark::Amounts needed);

}  // namespace spark_operator::controllers
