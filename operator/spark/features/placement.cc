// Where the driver runs.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddPlacement(Draft& draft) {
  const Conf& conf = draft.conf;
  for (const char* prefix : {"spark.kubernetes.node.selector.", "spark.kubernetes.driver.node.selector."}) {
    ASSIGN_OR_RETURN(const StringMap labels, conf.Labels(prefix));
    for (const auto& [key, value] : labels) draft.spec["nodeSelector"][key] = value;
  }
  const std::string scheduler =
      conf.Get("spark.kubernetes.driver.scheduler.name", conf.Get("spark.kubernetes.scheduler.name"));
  if (!scheduler.empty()) draft.spec["schedulerName"] = scheduler;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
