// Taking our finalizers off everything, so that nothing waits for an operator that is not coming back.
#pragma once

#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/client.h"

namespace spark_operator::controllers {

// In one namespace, or in all if `ns` is empty. Returns how many objects had one.
Task<absl::StatusOr<int>> ReleaseFinalizers(kube::Client* client, apis::ApiNames names, std::string ns);

}  // namespace spark_operator::controllers
