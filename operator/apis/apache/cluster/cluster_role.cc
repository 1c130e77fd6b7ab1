#include "operator/apis/apache/cluster/cluster_role.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "operator/apis/apache/object_parts.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis {
namespace {

using spark::Fields;

constexpr int kMasterPort = 7077;
constexpr int kWorkerUiPort = 8081;
constexpr const char* kWorkFolder = "/opt/spark/work";

std::vector<std::pair<const char*, int>> PortsOf(const StandaloneRole& role) {
  if (role.is_master()) return {{"web", 8080}, {"spark", kMasterPort}, {"rest", 6066}};
  return {{"web", kWorkerUiPort}};
}

bool HasItem(const Json& list, const char* key, const Json& value) {
  return std::ranges::any_of(Items(list), [&](const Json& item) { return At(item, key) == value; });
}

// The item of that name, which is added if there is none.
Json& Named(Json& list, const std::string& name) {
  for (Json& item : list) {
    if (At(item, "name") == name) return item;
  }
  return list.emplace_back(Fields({{"name", name}}));
}

std::string Quoted(std::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"$", "$$"}}), "\"");
}

// Properties that let a worker find a replaced master within Spark's six quick retries.
StringMap ReconnectDefaults() {
  return {
      // Ask the master's Service, and not the address that the old master gave.
      {"spark.worker.preferConfiguredMasterAddress", "true"},
      // The JVM would keep the Service's old answer for 30 s.
      {"sun.net.inetaddr.ttl", "0"},
      // DNS may lag too. A deleted pod's address is silent, and one try at it would hold up all others for 120 s.
      {"spark.rpc.io.connectionCreationTimeout", "5s"},
  };
}

absl::Status SetProcess(const StandaloneRole& role, const spark::Conf& conf, Json& container) {
  // Spark runs in the foreground, so that it logs to the container and the container exits with it.
  const std::string program =
      role.is_master() ? "master.Master"
                       : absl::StrCat("worker.Worker spark://",
                                      StandaloneRole{role.who, role.spec, "master"}.ServiceName(), ":", kMasterPort);
  container["command"].push_back("bash");
  container["args"].push_back("-c");
  container["args"].push_back("exec /opt/spark/bin/spark-class org.apache.spark.deploy." + program);
  if (!role.is_master())
    container["env"].push_back(Fields({{"name", "SPARK_LOG_DIR"}, {"value", absl::StrCat(kWorkFolder, "/logs")}}));
  Json& options = Named(container["env"], absl::StrCat("SPARK_", absl::AsciiStrToUpper(role.name), "_OPTS"));
  if (options.contains("valueFrom")) {
    return Invalid(SpecField(role.Field(), role.own_spec().stateful_set), ".template: ", Text(At(options, "name")),
                   " carries sparkConf, so it cannot have valueFrom");
  }
  // Of two values for a property, the JVM takes the later.
  std::vector<std::string> parts = {role.is_master() ? "" : JavaOptions(ReconnectDefaults()),
                                    Text(At(options, "value")), JavaOptions(conf.values())};
  std::erase(parts, "");
  options["value"] = absl::StrJoin(parts, " ");

  for (const auto& [name, number] : PortsOf(role)) Named(container["ports"], name).emplace("containerPort", number);
  return absl::OkStatus();
}

// A worker's UI never tells of a lost master, so this asks the kernel. The columns are the remote port, the state
// (established), two that do not matter, and the unanswered retransmissions, which mount if the master's node is lost.
std::string LiveConnectionCheck() {
  return absl::StrFormat("grep -qsE ':%04X 01 [^ ]+ [^ ]+ 0000000[0-3] ' /proc/net/tcp /proc/net/tcp6", kMasterPort);
}

// A worker is ready if it has registered and is connected. Where a filter or TLS hides the former, it is enough that
// its UI listens.
absl::StatusOr<Json> ReadinessProbe(const StandaloneRole& role, const spark::Conf& conf) {
  Json probe = {{"periodSeconds", 3}, {"timeoutSeconds", 5}};
  if (role.is_master()) {
    probe["tcpSocket"]["port"] = "spark";
    return probe;
  }
  ASSIGN_OR_RETURN(const int64_t port, conf.Number("spark.worker.ui.port", 0, 1, UINT16_MAX));
  const std::string script =
      absl::StrCat(LiveConnectionCheck(), " && exec 3<>/dev/tcp/$HOSTNAME/",
                   port > 0 ? absl::StrCat(port) : absl::StrCat("${SPARK_WORKER_WEBUI_PORT:-", kWorkerUiPort, "}"),
                   R"( && printf 'GET /json/ HTTP/1.0\r\n\r\n' >&3 && ! grep -q '"masterurl" *: *""' <&3)");
  probe["exec"]["command"] = {"bash", "-c", script};
  return probe;
}

void AddWorkerSettings(const StandaloneRole& role, Json& pod, Json& container) {
  if (role.who.is_of_format_1) pod.erase("dnsConfig");
  const Json domain = absl::StrCat(role.ServiceName(), ".", role.who.ns, ".svc.cluster.local");
  if (!std::ranges::contains(Items(At(pod, "dnsConfig", "searches")), domain))
    pod["dnsConfig"]["searches"].push_back(domain);
  // A worker writes its executors' files there, and the image's own folder may be read-only.
  if (HasItem(At(container, "volumeMounts"), "mountPath", kWorkFolder)) return;
  container["volumeMounts"].push_back(Fields({{"name", "spark-worker-dir"}, {"mountPath", kWorkFolder}}));
  pod["volumes"].emplace_back(Fields({{"name", "spark-worker-dir"}}))["emptyDir"] = Json::object();
}

}  // namespace

std::string StandaloneRole::ServiceName() const { return AsServiceName(who.name, "-" + name + "-svc"); }
std::string StandaloneRole::SetName() const { return AsStatefulSetName(who.name, "-" + name); }
Json StandaloneRole::Selector() const { return Fields({{kClusterLabel, AsLabelValue(who.name)}, {kRoleLabel, name}}); }

absl::StatusOr<Json> BuildService(const StandaloneRole& role) {
  ASSIGN_OR_RETURN(Json service, ObjectFromParts("v1", "Service", role.own_spec().service, role.Field(), role.who.ns));
  service["metadata"]["name"] = role.ServiceName();
  service["metadata"]["labels"][kRoleLabel] = role.name;
  Json& spec = service["spec"];
  spec["clusterIP"] = "None";
  spec["selector"].update(role.Selector());
  for (const auto& [name, number] : PortsOf(role)) {
    Json& port = Named(spec["ports"], name);
    port.emplace("port", number);
    port.emplace("targetPort", name);
  }
  return service;
}

absl::StatusOr<Json> BuildStatefulSet(const StandaloneRole& role, const spark::Conf& conf, int64_t replicas) {
  ASSIGN_OR_RETURN(Json set,
                   ObjectFromParts("apps/v1", "StatefulSet", role.own_spec().stateful_set, role.Field(), role.who.ns));
  set["metadata"]["name"] = role.SetName();
  set["metadata"]["labels"][kRoleLabel] = role.name;
  Json& spec = set["spec"];
  spec["replicas"] = replicas;
  spec["podManagementPolicy"] = "Parallel";
  if (!role.is_master()) spec["serviceName"] = role.ServiceName();
  spec["selector"]["matchLabels"].update(role.Selector());
  Json& labels = spec["template"]["metadata"]["labels"];
  labels.update(role.Selector());
  labels["spark-version"] = AsLabelValue(role.spec.runtime_versions.spark_version);

  Json& pod = spec["template"]["spec"];
  pod["schedulerName"] = conf.Get("spark.kubernetes.scheduler.name", "default-scheduler");
  if (Json& grace = pod["terminationGracePeriodSeconds"]; grace.is_null() || role.who.is_of_format_1) grace = 0;
  Json& container = Named(pod["containers"], role.name);
  container["image"] = conf.Get("spark.kubernetes.container.image", "apache/spark:4.2.0");
  RETURN_IF_ERROR(SetProcess(role, conf, container));
  if (!container.contains("readinessProbe")) {
    ASSIGN_OR_RETURN(container["readinessProbe"], ReadinessProbe(role, conf));
  }
  if (!role.is_master()) AddWorkerSettings(role, pod, container);
  spark::ForbidPrivilegeEscalation(pod);
  return set;
}

std::string JavaOptions(const StringMap& properties) {
  return absl::StrJoin(properties, " ", [](std::string* out, const auto& property) {
    const auto& [key, value] = property;
    const bool plain =
        std::ranges::all_of(key, [](char c) { return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-'; });
    absl::StrAppend(out, "-D", plain ? key : Quoted(key), "=", Quoted(value));
  });
}

}  // namespace spark_operator::apis
