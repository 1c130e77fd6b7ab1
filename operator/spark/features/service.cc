// The headless Service through which executors reach the driver.

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

// Left out, the families are the cluster's own. Spark's default of IPv4 fails on an IPv6 cluster.
absl::Status SetIpFamilies(const Conf& conf, Json& spec) {
  constexpr const char* kPolicy = "spark.kubernetes.driver.service.ipFamilyPolicy";
  constexpr const char* kFamilies = "spark.kubernetes.driver.service.ipFamilies";
  if (const std::string policy = conf.Get(kPolicy); !policy.empty()) {
    if (policy != "SingleStack" && policy != "PreferDualStack" && policy != "RequireDualStack") {
      return conf.Error(kPolicy, "must be SingleStack, PreferDualStack or RequireDualStack");
    }
    spec["ipFamilyPolicy"] = policy;
  }
  for (const std::string& family : conf.List(kFamilies)) {
    if (family != "IPv4" && family != "IPv6") return conf.Error(kFamilies, "must be IPv4, IPv6 or both");
    spec["ipFamilies"].push_back(family);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AddService(Draft& draft) {
  Conf& conf = draft.conf;
  const std::string name = AsServiceName(draft.in.stem(), "-driver-svc");
  conf.Set("spark.driver.host", absl::StrCat(name, ".", draft.in.ns, ".svc"));
  conf.SetIfAbsent("spark.driver.port", "7078");
  // As in Spark, spark.blockManager.port does not reach the Service or the driver.
  conf.SetIfAbsent("spark.driver.blockManager.port", "7079");

  Json service = NewObject("Service", name);
  ASSIGN_OR_RETURN(service["metadata"]["labels"], conf.Labels("spark.kubernetes.driver.service.label."));
  ASSIGN_OR_RETURN(service["metadata"]["annotations"], conf.Annotations("spark.kubernetes.driver.service.annotation."));
  Json& spec = service["spec"];
  spec["clusterIP"] = "None";
  RETURN_IF_ERROR(SetIpFamilies(conf, spec));
  spec["selector"] = draft.selector;
  ASSIGN_OR_RETURN(const std::vector<Port> ports, DeclaredPorts(draft));
  for (const Port& port : ports) {
    Json& entry = spec["ports"].emplace_back(Fields({{"name", port.name}}));
    entry["port"] = entry["targetPort"] = port.number;
  }
  draft.companions.push_back(std::move(service));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
