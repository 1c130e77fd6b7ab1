// Where the driver runs, and as whom.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddPlacement(Draft& draft) {
  const Conf& conf = draft.conf;
  for (const char* prefix : {"spark.kubernetes.node.selector.", "spark.kubernetes.driver.node.selector."}) {
    for (const auto& [key, value] : conf.Under(prefix)) draft.spec["nodeSelector"][key] = value;
  }
  const std::string scheduler =
      conf.Get("spark.kubernetes.driver.scheduler.name", conf.Get("spark.kubernetes.scheduler.name"));
  if (!scheduler.empty()) draft.spec["schedulerName"] = scheduler;
  return absl::OkStatus();
}

absl::Status AddServiceAccount(Draft& draft) {
  const std::string account = draft.conf.Get("spark.kubernetes.authenticate.driver.serviceAccountName");
  if (!account.empty()) draft.spec["serviceAccountName"] = draft.spec["serviceAccount"] = account;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
