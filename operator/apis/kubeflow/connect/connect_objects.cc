// A Connect server's pod, ConfigMap and Service.

#include "absl/strings/str_replace.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/embedded.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {
namespace {

using spark::Fields;

constexpr const char* kTemplateKey = "executor-pod-template.yaml";
constexpr const char* kTemplatePath = "/tmp/spark/executor-pod-template.yaml";

struct Port {
  const char* name;
  int number;
  const char* key;
  const char* protocol;
};

constexpr Port kPorts[] = {{"driver-rpc", 7078, "spark.driver.port", "tcp"},
                           {"blockmanager", 7079, "spark.driver.blockManager.port", "tcp"},
                           {"web-ui", 4040, "spark.ui.port", "http"},
                           {"spark-connect-server", 15002, "spark.connect.grpc.binding.port", "grpc"}};
constexpr const Port& kClientPort = kPorts[3];

// What start-connect-server.sh comes to, without the shell between the JVM and SIGTERM. Properties are arguments to
// this script, and never part of it.
constexpr const char* kScript = R"(host=$POD_IP; [[ $host != *:* ]] || host="[$host]"
exec "${SPARK_HOME:-/opt/spark}/bin/spark-submit" --class org.apache.spark.sql.connect.service.SparkConnectServer \
  --conf "spark.driver.host=$host" "$@" spark-internal)";

absl::StatusOr<int64_t> TargetOf(const Port& port, const spark::Conf& conf) {
  return conf.Number(port.key, port.number, 1, UINT16_MAX);
}

Json ServerSelector(const AttemptIdentity& who) {
  return Fields({{kLaunchedLabel, "true"}, {kConnectLabel, AsLabelValue(who.name)}, {"spark-role", "connect-server"}});
}

absl::StatusOr<Json> NewMember(std::string_view kind, const std::string& name, const AttemptIdentity& who,
                               const Json& given, std::string_view field) {
  if (const std::string& ns = Text(At(given, "metadata", "namespace")); !ns.empty() && ns != who.ns)
    return Invalid(field, ".metadata.namespace: must be the resource's own namespace, ", who.ns);
  Json object = spark::NewObject(kind, name);
  Json& metadata = object["metadata"];
  metadata["namespace"] = who.ns;
  for (const char* key : {"labels", "annotations"}) metadata[key] = TextMap(At(given, "metadata", key));
  metadata["labels"][kConnectLabel] = AsLabelValue(who.name);
  metadata["labels"][kind == "Pod" ? kLaunchedLabel : kCreatedLabel] = "true";
  return object;
}

absl::StatusOr<spark::Conf> ServerConf(const AttemptIdentity& who, const Json& spec) {
  ASSIGN_OR_RETURN(spark::Conf conf, UsersConf(spec, who.ns));
  for (const auto& [key, value] : TextMap(At(spec, "hadoopConf")))
    conf.Set(key.starts_with("spark.hadoop.") ? key : "spark.hadoop." + key, value);
  for (const std::string name : {"cores", "memory"}) {
    CopyField(spec, "server." + name, "spark.driver." + name, conf);
    CopyField(spec, "executor." + name, "spark.executor." + name, conf);
  }
  CopyField(spec, "executor.instances", "spark.executor.instances", conf);
  RETURN_IF_ERROR(SetDynamicAllocation(spec, conf));
  RETURN_IF_ERROR(conf.Mebibytes("spark.driver.memory", 0).status());
  RETURN_IF_ERROR(conf.Mebibytes("spark.executor.memory", 0).status());
  const Json& dynamic = At(spec, "dynamicAllocation");
  if (IsTrue(At(dynamic, "enabled")) && dynamic.contains("initialExecutors") &&
      Integer(At(dynamic, "initialExecutors")) < Integer(At(dynamic, "minExecutors"))) {
    return Invalid("spec.dynamicAllocation.initialExecutors: is below minExecutors");
  }
  if (conf.Has("spark.driver.host"))
    return conf.Error("spark.driver.host", "is the server's address, and cannot be chosen");

  InheritLabels(who.labels, "executor", conf);
  conf.Set(absl::StrCat("spark.kubernetes.executor.label.", kLaunchedLabel), "true");
  conf.Set(absl::StrCat("spark.kubernetes.executor.label.", kConnectLabel), AsLabelValue(who.name));
  conf.Set("spark.kubernetes.executor.podNamePrefix", AsLabelValue(who.name));
  conf.Set("spark.kubernetes.namespace", who.ns);
  conf.Set("spark.kubernetes.driver.pod.name", ServerPodName(who.name));
  conf.Set("spark.driver.bindAddress", "0.0.0.0");
  conf.SetIfAbsent("spark.app.name", "Spark Connect server");
  for (const Port& port : {kPorts[0], kPorts[1]}) conf.SetIfAbsent(port.key, absl::StrCat(port.number));
  return conf;
}

absl::StatusOr<std::string> ImageOf(const Json& container, const Json& spec, std::string_view role) {
  const std::string& image = Text(At(Text(At(container, "image")).empty() ? spec : container, "image"));
  if (image.empty()) return Invalid("spec.image: is required, unless spec.", role, ".template names one");
  return image;
}

absl::Status AddExecutorTemplate(const AttemptIdentity& who, const Json& spec, spark::Conf& conf, ConnectObjects& out) {
  const Json& given = At(spec, "executor", "template");
  ASSIGN_OR_RETURN(Json pod, NewMember("Pod", "", who, given, "spec.executor.template"));
  pod["spec"] = At(given, "spec");
  Json container = TakeSparkContainer(pod["spec"], "executor");
  ASSIGN_OR_RETURN(const std::string image, ImageOf(container, spec, "executor"));
  conf.Set("spark.kubernetes.container.image", image);
  conf.Set("spark.kubernetes.executor.container.image", image);
  // Spark would put its own default in the template's place.
  if (const std::string& policy = Text(At(container, "imagePullPolicy")); !policy.empty())
    conf.SetIfAbsent("spark.kubernetes.container.image.pullPolicy", policy);
  if (!given.is_null() || !conf.Has("spark.kubernetes.executor.podTemplateFile")) {
    conf.Set("spark.kubernetes.executor.podTemplateFile", kTemplatePath);
    conf.Set("spark.kubernetes.executor.podTemplateContainerName", Text(At(container, "name")));
  }
  pod["spec"]["containers"].push_back(std::move(container));
  ASSIGN_OR_RETURN(out.map, NewMember("ConfigMap", AsObjectName(who.name, "-conf"), who, nullptr, ""));
  out.map["data"][kTemplateKey] = Dump(pod);
  return absl::OkStatus();
}

absl::Status SetProcess(const spark::Conf& conf, Json& container) {
  container["command"] = Json::array({"bash", "-c", kScript, "spark-connect"});
  Json& words = container["args"] = Json::array();
  for (const auto& [key, value] : conf.values()) {
    words.push_back("--conf");
    // The kubelet expands $(NAME) in an argument.
    words.push_back(absl::StrReplaceAll(absl::StrCat(key, "=", value), {{"$(", "$$("}, {"$$", "$$$$"}}));
  }
  if (!HasNamed(At(container, "env"), "POD_IP")) {
    container["env"].emplace_back(Fields({{"name", "POD_IP"}}))["valueFrom"]["fieldRef"]["fieldPath"] = "status.podIP";
  }
  ASSIGN_OR_RETURN(const int64_t port, TargetOf(kClientPort, conf));
  Json probe;
  probe["tcpSocket"]["port"] = port;
  container.emplace("readinessProbe", probe);
  probe["periodSeconds"] = 2;
  probe["failureThreshold"] = 150;
  container.emplace("startupProbe", probe);
  return absl::OkStatus();
}

absl::Status AddPod(const AttemptIdentity& who, const Json& spec, const spark::Conf& conf, ConnectObjects& out) {
  const Json& given = At(spec, "server", "template");
  ASSIGN_OR_RETURN(out.pod, NewMember("Pod", ServerPodName(who.name), who, given, "spec.server.template"));
  Json& metadata = out.pod["metadata"];
  metadata["labels"].update(ServerSelector(who));
  metadata["labels"]["spark-version"] = AsLabelValue(Text(At(spec, "sparkVersion")));
  Json without_service = spec;
  if (At(spec, "server").is_object()) without_service["server"].erase("service");
  metadata["annotations"][kSpecAnnotation] = DigestOf(std::move(without_service));

  Json& pod = out.pod["spec"] = At(given, "spec");
  Json container = TakeSparkContainer(pod, "driver");
  ASSIGN_OR_RETURN(container["image"], ImageOf(container, spec, "server"));
  RETURN_IF_ERROR(SetProcess(conf, container));
  constexpr const char* kVolume = "spark-conf";
  pod["volumes"].emplace_back(Fields({{"name", kVolume}}))["configMap"]["name"] = At(out.map, "metadata", "name");
  container["volumeMounts"].emplace_back(
      Fields({{"name", kVolume}, {"mountPath", kTemplatePath}, {"subPath", kTemplateKey}}))["readOnly"] = true;
  out.container = Text(At(container, "name"));
  Json containers = Json::array({std::move(container)});
  for (const Json& other : Items(At(pod, "containers"))) containers.push_back(other);
  pod["containers"] = std::move(containers);
  return absl::OkStatus();
}

absl::Status AddServerService(const AttemptIdentity& who, const Json& spec, const spark::Conf& conf,
                              ConnectObjects& out) {
  const Json& given = At(spec, "server", "service");
  std::string name = Text(At(given, "metadata", "name"));
  if (name.empty()) name = AsServiceName(who.name, "-server");
  if (!IsServiceName(name)) return Invalid("spec.server.service.metadata.name: is not a valid name for a Service");
  ASSIGN_OR_RETURN(out.service, NewMember("Service", name, who, given, "spec.server.service"));
  Json& service = out.service["spec"] = At(given, "spec");
  service["selector"].update(ServerSelector(who));
  service["ports"] = Json::array();
  for (const Port& port : kPorts) {
    Json entry = Fields({{"name", port.name}, {"protocol", "TCP"}, {"appProtocol", port.protocol}});
    entry["port"] = port.number;
    entry["targetPort"] = TargetOf(port, conf).value_or(port.number);
    for (const Json& own : Items(At(given, "spec", "ports"))) {
      if (At(own, "port") == port.number && own.contains("nodePort")) entry["nodePort"] = At(own, "nodePort");
    }
    service["ports"].push_back(std::move(entry));
  }
  return absl::OkStatus();
}

}  // namespace

std::string ServerPodName(std::string_view connect) { return AsObjectName(connect, "-server"); }

absl::StatusOr<ConnectObjects> BuildConnect(const AttemptIdentity& who, const ConnectSpec& given) {
  Json spec = given.json;
  DropNulls(spec);
  ConnectObjects out;
  ASSIGN_OR_RETURN(out.warnings, CheckEmbedded(spec));
  ASSIGN_OR_RETURN(spark::Conf conf, ServerConf(who, spec));
  RETURN_IF_ERROR(AddExecutorTemplate(who, spec, conf, out));
  RETURN_IF_ERROR(AddPod(who, spec, conf, out));
  RETURN_IF_ERROR(AddServerService(who, spec, conf, out));
  return out;
}

}  // namespace spark_operator::apis::kubeflow
