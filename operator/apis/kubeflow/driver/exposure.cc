// The Services and Ingresses for Spark's UI and for spec.driverIngressOptions.

#include <set>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr int kUiPort = 4040;

struct Exposure {
  const ExposureSpec& overrides;
  std::string field;
  std::string service;
  std::string port_name;
  int64_t port;
  int64_t target;
};

struct Address {
  std::string url;
  std::string host;
  std::string path;

  bool has_sub_path() const { return path.size() > 1; }
};

absl::StatusOr<Address> AddressFrom(const std::string& format, std::string_view field, const Plan& plan) {
  // A placeholder may have spaces inside its braces, and a URL has none anywhere.
  std::string url = absl::StrReplaceAll(
      absl::StrReplaceAll(format, {{" ", ""}}),
      {{"{{$appName}}", plan.who.name}, {"{{$appNamespace}}", plan.who.ns}, {"{{$appId}}", plan.submission.app_id}});
  if (!url.contains("://")) url.insert(0, "http://");
  std::string_view rest = url;
  rest = rest.substr(rest.find("://") + 3);
  rest = rest.substr(0, rest.find_first_of("?#"));
  const size_t slash = std::min(rest.find('/'), rest.size());
  const std::string_view host = rest.substr(0, std::min(slash, rest.find(':')));
  if (url.contains("{{") || (!host.empty() && !IsDnsSubdomain(absl::StripPrefix(host, "*."))))
    return Invalid(field, ": gives \"", url, "\", which is no address for an Ingress");
  return Address{url, std::string(host), std::string(rest.substr(slash))};
}

absl::Status AddService(const Exposure& what, Plan& plan) {
  if (what.port < 1 || what.port > UINT16_MAX) return Invalid(what.field, ".servicePort: must be from 1 to 65535");
  const std::string& type = what.overrides.service_type;
  if (!type.empty() && type != "ClusterIP" && type != "NodePort" && type != "LoadBalancer")
    return Invalid(what.field, ".serviceType: must be ClusterIP, NodePort or LoadBalancer");
  const std::string& given_name = what.overrides.service_port_name;
  if (!given_name.empty() && !IsDnsLabel(given_name))
    return Invalid(what.field, ".servicePortName: is not a valid name");
  const spark::Conf given_labels(what.overrides.service_labels, what.field + ".serviceLabels");
  ASSIGN_OR_RETURN(const StringMap labels, given_labels.Labels(""));

  Json& service = plan.AddObject("Service", what.service);
  Json& metadata = service["metadata"];
  if (!labels.empty()) metadata["labels"] = labels;
  metadata["labels"][kCreatedLabel] = "true";
  metadata["annotations"] = what.overrides.service_annotations;
  Json& spec = service["spec"];
  spec["type"] = type.empty() ? "ClusterIP" : type;
  spec["selector"] = spark::Fields({{kApplicationLabel, AsLabelValue(plan.who.name)}, {"spark-role", "driver"}});
  spec["ports"].push_back(
      {{"name", given_name.empty() ? what.port_name : given_name}, {"port", what.port}, {"targetPort", what.target}});
  return absl::OkStatus();
}

void AddIngress(const std::string& name, const Address& address, const Exposure& what, Plan& plan) {
  const ExposureSpec& own = what.overrides;
  const auto parsed = [](const std::string& setting) { return ParseJson(setting).value_or(Json()); };
  Json& ingress = plan.AddObject("Ingress", name, "networking.k8s.io/v1");
  Json& annotations = ingress["metadata"]["annotations"];
  annotations =
      own.ingress_annotations.empty() ? TextMap(parsed(plan.options.ingress_annotations)) : own.ingress_annotations;
  if (address.has_sub_path()) annotations["nginx.ingress.kubernetes.io/rewrite-target"] = "/$2";
  Json& spec = ingress["spec"] = spark::Fields({{"ingressClassName", plan.options.ingress_class}});
  Json tls = own.ingress_tls.empty() ? parsed(plan.options.ingress_tls) : own.ingress_tls;
  if (!tls.empty()) spec["tls"] = std::move(tls);
  Json path = spark::Fields({{"path", absl::StrCat(address.path, address.has_sub_path() ? "(/|$)(.*)" : "")},
                             {"pathType", "ImplementationSpecific"}});
  path["backend"]["service"]["name"] = what.service;
  path["backend"]["service"]["port"]["number"] = what.port;
  spec["rules"].emplace_back(spark::Fields({{"host", address.host}}))["http"]["paths"].push_back(std::move(path));
}

absl::Status ExposeUi(Plan& plan) {
  const ExposureSpec overrides = plan.spec.spark_ui_options.value_or(ExposureSpec());
  ASSIGN_OR_RETURN(const int64_t bound, plan.conf().Number("spark.ui.port", kUiPort, 0, UINT16_MAX));
  const int64_t target = bound == 0 ? kUiPort : bound;
  const Exposure ui = {overrides,
                       "spec.sparkUIOptions",
                       UiObjectName(plan.who.name, "-ui-svc"),
                       "spark-driver-ui-port",
                       overrides.service_port.value_or(plan.spec.spark_ui_options ? kUiPort : target),
                       target};
  RETURN_IF_ERROR(AddService(ui, plan));
  // Spark 4.3's own Service for the UI cannot share that name.
  if (const std::string key = "spark.kubernetes.driver.ui.service."; plan.conf().Get(key + "name") == ui.service)
    plan.conf().Impose(key + "enabled", "false", plan.warnings);
  plan.ui["webUIServiceName"] = ui.service;
  plan.ui["webUIPort"] = ui.port;
  if (plan.options.ingress_url_format.empty()) return absl::OkStatus();

  ASSIGN_OR_RETURN(const Address address,
                   AddressFrom(plan.options.ingress_url_format, "the operator's kubeflow.ingress.urlFormat", plan));
  const std::string name = UiObjectName(plan.who.name, "-ui-ingress");
  AddIngress(name, address, ui, plan);
  plan.ui["webUIIngressName"] = name;
  plan.ui["webUIIngressAddress"] = address.url;
  if (address.has_sub_path()) {
    plan.conf().SetIfAbsent("spark.ui.proxyBase", address.path);
    plan.conf().SetIfAbsent("spark.ui.proxyRedirectUri", "/");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ExposeDriver(Plan& plan) {
  if (plan.options.ui_service) RETURN_IF_ERROR(ExposeUi(plan));
  std::set<int64_t> ports;
  std::set<std::string> formats;
  for (const DriverIngressSpec& entry : plan.spec.driver_ingress_options) {
    const std::string field = absl::StrCat("spec.driverIngressOptions[", ports.size(), "]");
    const int64_t port = entry.service_port.value_or(0);
    const std::string& format = entry.ingress_url_format;
    if (!ports.insert(port).second) return Invalid(field, ".servicePort: is that of an earlier entry");
    if (format.empty()) return Invalid(field, ".ingressURLFormat: is required");
    if (!formats.insert(format).second) return Invalid(field, ".ingressURLFormat: is that of an earlier entry");
    const Exposure what = {
        entry, field, AsServiceName(plan.who.name, absl::StrCat("-driver-", port)), absl::StrCat("driver-ing-", port),
        port,  port};
    RETURN_IF_ERROR(AddService(what, plan));
    ASSIGN_OR_RETURN(const Address address, AddressFrom(format, field + ".ingressURLFormat", plan));
    AddIngress(AsObjectName(plan.who.name, absl::StrCat("-ing-", port)), address, what, plan);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
