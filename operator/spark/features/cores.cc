// The driver's CPU request and limit.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddCores(Draft& draft) {
  ASSIGN_OR_RETURN(const Cores cores, PodCores(draft.conf, "driver"));
  Json& resources = draft.container["resources"];
  resources["requests"]["cpu"] = cores.request;
  if (!cores.limit.empty()) resources["limits"]["cpu"] = cores.limit;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
