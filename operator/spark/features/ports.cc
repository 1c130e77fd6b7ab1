// The ports on which the driver listens.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

// Port 0 lets Spark pick one, which cannot be declared.
absl::StatusOr<std::vector<Port>> DeclaredPorts(const Draft& draft) {
  const Conf& conf = draft.conf;
  ASSIGN_OR_RETURN(const int64_t block_manager, conf.Number("spark.blockManager.port", 7079, 0, UINT16_MAX));
  std::vector<Port> ports = {{"driver-rpc-port", "spark.driver.port", 7078},
                             {"blockmanager", "spark.driver.blockManager.port", block_manager},
                             {"spark-ui", "spark.ui.port", 4040}};
  // Spark itself declares it from 4.1, but Apache's operator does so for 4.0 too.
  if (draft.release >= Release::k40) ports.push_back({"spark-connect", "spark.connect.grpc.binding.port", 15002});
  for (Port& port : ports) {
    ASSIGN_OR_RETURN(port.number, conf.Number(port.key, port.number, 0, UINT16_MAX));
  }
  std::erase_if(ports, [](const Port& port) { return port.number == 0; });
  return ports;
}

absl::Status AddContainerPorts(Draft& draft) {
  ASSIGN_OR_RETURN(const std::vector<Port> ports, DeclaredPorts(draft));
  for (const Port& port : ports) {
    draft.container["ports"].emplace_back(Fields({{"name", port.name}, {"protocol", "TCP"}}))["containerPort"] =
        port.number;
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
