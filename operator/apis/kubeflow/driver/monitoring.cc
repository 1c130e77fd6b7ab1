// spec.monitoring: Prometheus' JMX exporter in the driver and the executors.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/yaml.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr std::string_view kFolder = "/etc/metrics/conf";
constexpr const char* kPropertiesKey = "metrics.properties";
constexpr const char* kRulesKey = "prometheus.yaml";

// What follows NAMESPACE.APPLICATION in the name of one of Spark's beans, and the series that dashboards know it by.
struct NamingRule {
  const char* bean;
  bool counts;
  const char* series;
  const char* third_label;
};

constexpr NamingRule kNamingRules[] = {
    {R"(driver\.(BlockManager|DAGScheduler|jvm)\.(\S+))", false, "driver_$3_$4"},
    {R"(driver\.(DAGScheduler|HiveExternalCatalog|CodeGenerator|LiveListenerBus)\.(.+))", true, "driver_$3_$4_count"},
    {R"(driver\.(LiveListenerBus)\.(.+))", false, "driver_$3_$4"},
    {R"(driver\.\S+\.StreamingMetrics\.streaming\.(\S+))", false, "streaming_driver_$3"},
    {R"(driver\.spark\.streaming\.(\S+)\.(.+))", false, "structured_streaming_driver_$4", "query_name"},
    {R"(([^.\s]+)\.executor\.(\S+))", false, "executor_$4", "executor_id"},
    {R"(([^.\s]+)\.executor\.(.+))", true, "executor_$4_count", "executor_id"},
    {R"((\d+)\.(jvm|NettyBlockTransfer)\.(.+))", false, "executor_$4_$5", "executor_id"},
    {R"((\d+)\.(HiveExternalCatalog|CodeGenerator)\.(.+))", true, "executor_$4_$5_count", "executor_id"},
    // The first rule that matches applies, so these take what is left, such as ExecutorMetrics and appStatus.
    {R"(driver\.(\w+)\.([^,]+))", false, "driver_$3_$4"},
    {R"(driver\.(\w+)\.([^,]+))", true, "driver_$3_$4_count"},
    {R"((\d+)\.(\w+)\.([^,]+))", false, "executor_$4_$5", "executor_id"},
};

std::string DefaultRules() {
  Json file = {{"lowercaseOutputName", true}, {"attrNameSnakeCase", true}};
  for (const NamingRule& rule : kNamingRules) {
    // From Spark 3 on, a bean has a type after its name. A rule that ends in (.+) takes that into the series' name, as
    // with Kubeflow's operator, whose dashboards know those series so.
    const std::string pattern = absl::StrCat(R"(metrics<name=([^.\s]+)\.(\S+)\.)", rule.bean, R"((?:, type=\w+)?><>)",
                                             rule.counts ? "Count" : "Value");
    Json& entry = file["rules"].emplace_back(spark::Fields({{"pattern", pattern},
                                                            {"name", absl::StrCat("spark_", rule.series)},
                                                            {"type", rule.counts ? "COUNTER" : "GAUGE"}}));
    entry["labels"] = spark::Fields({{"app_namespace", "$1"}, {"app_id", "$2"}});
    if (rule.third_label != nullptr) entry["labels"][rule.third_label] = "$3";
  }
  return WriteYaml(file);
}

std::string DefaultProperties() {
  constexpr const char* kJvmSource = "org.apache.spark.metrics.source.JvmSource";
  return WriteProperties({{"*.sink.jmx.class", "org.apache.spark.metrics.sink.JmxSink"},
                          {"driver.source.jvm.class", kJvmSource},
                          {"executor.source.jvm.class", kJvmSource}});
}

// Returns `path` if it names a file in the image. Otherwise puts the text into the ConfigMap's `data`, and returns
// where that is mounted.
std::string FileOrConfigMap(const std::string& path, const char* key, const std::optional<std::string>& text,
                            std::string (*default_text)(), Json& data) {
  if (!path.empty()) return path;
  data[key] = text ? *text : default_text();
  return absl::StrCat(kFolder, "/", key);
}

// A container's port is named as a service is at IANA.
bool IsPortName(std::string_view name) {
  return IsDnsLabel(name) && name.size() <= 15 && !name.contains("--") &&
         std::ranges::any_of(name, absl::ascii_isalpha);
}

void DeclarePort(Role& role, int64_t port, const std::string& name, Plan& plan) {
  const auto is_same = [&](const Json& other) { return At(other, "containerPort") == port; };
  if (std::ranges::any_of(Items(At(role.container, "ports")), is_same)) return;
  const bool is_usable = IsPortName(name) && !HasNamed(At(role.container, "ports"), name);
  if (!is_usable)
    plan.warnings.emplace_back("spec.monitoring.prometheus.portName: is invalid or taken, so the port has no name");
  role.container["ports"].emplace_back(
      spark::Fields({{"name", is_usable ? std::string_view(name) : ""}, {"protocol", "TCP"}}))["containerPort"] = port;
}

}  // namespace

absl::Status AddMonitoring(Plan& plan) {
  const MonitoringSpec& monitoring = plan.spec.monitoring;
  if (!monitoring.prometheus) return absl::OkStatus();
  const PrometheusSpec& prometheus = *monitoring.prometheus;
  spark::Conf& conf = plan.conf();
  Json data;
  conf.Impose("spark.metrics.namespace", absl::StrCat(plan.who.ns, ".", plan.who.name), plan.warnings);
  conf.Impose("spark.metrics.conf",
              FileOrConfigMap(monitoring.metrics_properties_file, kPropertiesKey, monitoring.metrics_properties,
                              DefaultProperties, data),
              plan.warnings);
  const std::string rules =
      FileOrConfigMap(prometheus.config_file, kRulesKey, prometheus.configuration, DefaultRules, data);
  const std::string map = AsObjectName(plan.who.name, "-prom-conf");
  if (!data.is_null()) {
    Json& object = plan.AddObject("ConfigMap", map);
    object["metadata"]["labels"][kCreatedLabel] = "true";
    object["data"] = data;
  }

  const int64_t port = prometheus.port;
  const std::string& port_name = prometheus.port_name;
  const std::string agent = absl::StrCat("-javaagent:", prometheus.jmx_exporter_jar, "=", port, ":", rules);
  for (Role* role : plan.roles()) {
    if (!(role->is_driver() ? monitoring.expose_driver_metrics : monitoring.expose_executor_metrics)) continue;
    const std::string options = absl::StrCat("spark.", role->name, ".extraJavaOptions");
    conf.Set(options, conf.Get(options).empty() ? agent : absl::StrCat(conf.Get(options), " ", agent));
    conf.Set(role->Key("annotation.prometheus.io/scrape"), "true");
    conf.Set(role->Key("annotation.prometheus.io/port"), absl::StrCat(port));
    conf.Set(role->Key("annotation.prometheus.io/path"), "/metrics");
    if (!data.is_null()) role->MountConfigMap(map, ConfigMapVolumeName(map), std::string(kFolder));
    DeclarePort(*role, port, port_name.empty() ? "jmx-exporter" : port_name, plan);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
