// Taking our finalizers off everything, so that nothing waits for an operator that is not coming back.
#pragma once

#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/client.h"

namespace spark_operator::controllers {

struct ReleaseScope {
  std::string ns;  // Empty for all.
  // With these, only what one instance serves.
  std::string resource_selector;
  std::string pod_selector;
};

// The error says that not even the applications may be listed.
bool IsBeyondRights(const absl::Status& error);

// Returns how many objects had one.
Task<absl::StatusOr<int>> ReleaseFinalizers(kube::Client* client, apis::ApiNames names, ReleaseScope scope);

}  // namespace spark_operator::controllers
