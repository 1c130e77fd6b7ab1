// The NetworkPolicy by which only an application's own pods reach its executors.

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddNetworkPolicy(Draft& draft) {
  if (!draft.in.isolates_executors) return absl::OkStatus();
  Json policy = NewObject("NetworkPolicy", AsObjectName(draft.in.stem(), "-policy"), "networking.k8s.io/v1");
  Json& spec = policy["spec"];
  spec["podSelector"]["matchLabels"] = Fields({{"spark-app-selector", draft.in.app_id}, {"spark-role", "executor"}});
  spec["ingress"].emplace_back()["from"].emplace_back()["podSelector"]["matchLabels"] =
      Fields({{"spark-app-selector", draft.in.app_id}});
  draft.companions.push_back(std::move(policy));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
