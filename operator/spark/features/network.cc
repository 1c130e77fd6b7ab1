// The driver's ports, and the headless Service through which executors reach them.

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

struct Port {
  const char* name;
  const char* key;
  int64_t number;
};

// Port 0 lets Spark pick one, which cannot be declared.
absl::StatusOr<std::vector<Port>> DeclaredPorts(const Conf& conf) {
  ASSIGN_OR_RETURN(const int64_t block_manager, conf.Number("spark.blockManager.port", 7079, 0, UINT16_MAX));
  std::vector<Port> ports = {{"driver-rpc-port", "spark.driver.port", 7078},
                             {"blockmanager", "spark.driver.blockManager.port", block_manager},
                             {"spark-ui", "spark.ui.port", 4040},
                             {"spark-connect", "spark.connect.grpc.binding.port", 15002}};
  for (Port& port : ports) {
    ASSIGN_OR_RETURN(port.number, conf.Number(port.key, port.number, 0, UINT16_MAX));
  }
  std::erase_if(ports, [](const Port& port) { return port.number == 0; });
  return ports;
}

}  // namespace

absl::Status AddContainerPorts(Draft& draft) {
  ASSIGN_OR_RETURN(const std::vector<Port> ports, DeclaredPorts(draft.conf));
  for (const Port& port : ports) {
    draft.container["ports"].emplace_back(Fields({{"name", port.name}, {"protocol", "TCP"}}))["containerPort"] =
        port.number;
  }
  return absl::OkStatus();
}

absl::Status AddService(Draft& draft) {
  Conf& conf = draft.conf;
  const std::string name = AsServiceName(draft.in.app_id, "-driver-svc");
  conf.Set("spark.driver.host", absl::StrCat(name, ".", draft.in.ns, ".svc"));
  conf.SetIfAbsent("spark.driver.port", "7078");
  // As in Spark, spark.blockManager.port does not reach the Service or the driver.
  conf.SetIfAbsent("spark.driver.blockManager.port", "7079");

  Json service = NewObject("Service", name);
  service["metadata"]["labels"] = conf.Under("spark.kubernetes.driver.service.label.");
  service["metadata"]["annotations"] = conf.Under("spark.kubernetes.driver.service.annotation.");
  Json& spec = service["spec"];
  spec =
      Fields({{"clusterIP", "None"}, {"ipFamilyPolicy", conf.Get("spark.kubernetes.driver.service.ipFamilyPolicy")}});
  // Left out, the families are the cluster's own. Spark's default of IPv4 fails on an IPv6 cluster.
  for (const std::string& family : conf.List("spark.kubernetes.driver.service.ipFamilies"))
    spec["ipFamilies"].push_back(family);
  spec["selector"] = draft.selector;
  ASSIGN_OR_RETURN(const std::vector<Port> ports, DeclaredPorts(conf));
  for (const Port& port : ports) {
    Json& entry = spec["ports"].emplace_back(Fields({{"name", port.name}}));
    entry["port"] = entry["targetPort"] = port.number;
  }
  draft.companions.push_back(std::move(service));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
