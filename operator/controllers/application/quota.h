// Whether a driver and its first executors all fit into a namespace's ResourceQuotas.
#pragma once

#include <optional>
#include <string>

#include "operator/kube/client.h"
#include "operator/spark/resources.h"
#include "steps/refusal.h"

namespace spark_operator::controllers {

// Nothing if they fit. The refusal is permanent if they never can. Quotas with scopes are passed over.
Task<std::optional<steps::Refusal>> CheckQuotas(kube::Client* client, std::string ns, spark::Amounts needed);

}  // namespace spark_operator::controllers
