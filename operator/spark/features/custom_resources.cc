// Devices such as GPUs.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddCustomResources(Draft& draft) {
  ASSIGN_OR_RETURN(const StringMap devices, PodDevices(draft.conf, "driver"));
  for (const auto& [name, amount] : devices) draft.container["resources"]["limits"][name] = amount;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
