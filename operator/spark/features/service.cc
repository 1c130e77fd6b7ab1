// The headless Service through which executors reach the driver, and the optional one for its UI.

#include "absl/strings/str_join.h"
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

absl::StatusOr<Json> NewDriverService(const Draft& draft, const std::string& name) {
  const Conf& conf = draft.conf;
  Json service = NewObject("Service", name);
  ASSIGN_OR_RETURN(service["metadata"]["labels"], conf.Labels("spark.kubernetes.driver.service.label."));
  ASSIGN_OR_RETURN(service["metadata"]["annotations"], conf.Annotations("spark.kubernetes.driver.service.annotation."));
  RETURN_IF_ERROR(SetIpFamilies(conf, service["spec"]));
  service["spec"]["selector"] = draft.selector;
  return service;
}

}  // namespace

// Spark puts no brackets round such an address in the driver's URL (SPARK-58719).
bool CannotUseDriverPodIp(const Conf& conf, std::string_view spark_version) {
  const bool may_be_ipv6 = conf.Get("spark.kubernetes.driver.service.ipFamilies").contains("IPv6") ||
                           conf.Get("spark.kubernetes.driver.service.ipFamilyPolicy").ends_with("DualStack") ||
                           conf.Get("spark.driver.extraJavaOptions").contains("java.net.preferIPv6Addresses=true");
  return may_be_ipv6 && IsBefore(spark_version, 4, 3);
}

absl::Status AddService(Draft& draft) {
  constexpr const char* kUsePodIp = "spark.kubernetes.executor.useDriverPodIP";
  Conf& conf = draft.conf;
  if (conf.Flag(kUsePodIp, false).value_or(false) && !IsBefore(draft.in.spark_version, 4, 1) &&
      CannotUseDriverPodIp(conf, draft.in.spark_version)) {
    draft.Warn(kUsePodIp, "keeps executors from reaching a driver with an IPv6 address before Spark 4.3");
  }
  const std::string name = AsServiceName(draft.in.stem(), "-driver-svc");
  conf.Set("spark.driver.host", absl::StrCat(name, ".", draft.in.ns, ".svc"));
  conf.SetIfAbsent("spark.driver.port", "7078");
  // As in Spark, spark.blockManager.port does not reach the Service or the driver.
  conf.SetIfAbsent("spark.driver.blockManager.port", "7079");

  ASSIGN_OR_RETURN(Json service, NewDriverService(draft, name));
  Json& spec = service["spec"];
  spec["clusterIP"] = "None";
  ASSIGN_OR_RETURN(const bool publishes, conf.Flag("spark.kubernetes.driver.service.publishNotReadyAddresses", false));
  if (publishes) spec["publishNotReadyAddresses"] = true;
  ASSIGN_OR_RETURN(const std::vector<Port> ports, DeclaredPorts(draft));
  for (const Port& port : ports) {
    Json& entry = spec["ports"].emplace_back(Fields({{"name", port.name}}));
    entry["port"] = entry["targetPort"] = port.number;
  }
  draft.companions.push_back(std::move(service));
  return absl::OkStatus();
}

absl::Status AddUiService(Draft& draft) {
  constexpr int64_t kUsualPort = 4040;
  const std::string prefix = "spark.kubernetes.driver.ui.service.";
  Conf& conf = draft.conf;
  ASSIGN_OR_RETURN(const bool enabled, conf.Flag(prefix + "enabled", false));
  if (!enabled) return absl::OkStatus();
  if (!conf.Flag("spark.ui.enabled", true).value_or(true)) {
    draft.Warn(prefix + "enabled", "has no effect while spark.ui.enabled is false");
    return absl::OkStatus();
  }
  const std::string name = conf.Get(prefix + "name", AsServiceName(draft.in.stem(), "-ui-svc"));
  if (!IsServiceName(name)) return conf.Error(prefix + "name", "is not a valid name for a Service");
  const std::string type = conf.Get(prefix + "type", "ClusterIP");
  if (type != "ClusterIP" && type != "NodePort" && type != "LoadBalancer")
    return conf.Error(prefix + "type", "must be ClusterIP, NodePort or LoadBalancer");
  ASSIGN_OR_RETURN(const int64_t configured, conf.Number("spark.ui.port", kUsualPort, 0, UINT16_MAX));
  const int64_t port = configured == 0 ? kUsualPort : configured;

  ASSIGN_OR_RETURN(Json service, NewDriverService(draft, name));
  service["spec"]["type"] = type;
  service["spec"]["ports"].push_back({{"name", "spark-ui"}, {"port", port}, {"targetPort", port}});
  draft.companions.push_back(std::move(service));
  // By these a driver of Spark 4.3 points the Service at the port that it really got.
  conf.Set(prefix + "name.internal", name);
  conf.Set(prefix + "port.internal", absl::StrCat(port));
  conf.Set(prefix + "selector.internal", absl::StrJoin(draft.selector, ",", absl::PairFormatter("=")));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
