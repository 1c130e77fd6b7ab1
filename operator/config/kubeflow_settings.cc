// The settings under "kubeflow.".

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"
#include "operator/schema/check.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::config {
namespace {

using apis::kubeflow::Options;
using metrics::kubeflow::AsMetricName;
using Parser = Setting::Parser;

Parser Switch(bool Options::* field) {
  return [=](const std::string& text, Config& config) { return ParseSwitch(text, config.kubeflow.*field); };
}

Parser Seconds(absl::Duration Options::* field) {
  return [=](const std::string& text, Config& config) {
    int count = 0;
    absl::Status parsed = ParseNumber(text, 0, INT32_MAX, count);
    config.kubeflow.*field = absl::Seconds(count);
    return parsed;
  };
}

Parser Name(std::string Options::* field) {
  return [=](const std::string& text, Config& config) {
    config.kubeflow.*field = text;
    return text.empty() || IsDnsSubdomain(text) ? absl::OkStatus() : Invalid("the name of an object");
  };
}

Parser JsonOf(std::string Options::* field, std::string_view type, std::string_view description) {
  return [=](const std::string& text, Config& config) {
    config.kubeflow.*field = text;
    const absl::StatusOr<Json> value = ParseJson(text.empty() ? "null" : text);
    const bool fits = value.ok() && schema::Check(*value, schema::KubernetesType(type), "").empty();
    return fits ? absl::OkStatus() : Invalid(description);
  };
}

Parser Buckets(std::vector<double> metrics::kubeflow::Options::* field) {
  return [=](const std::string& text, Config& config) {
    std::vector<double>& bounds = config.kubeflow_metrics.*field;
    for (const std::string& item : ParseList(text)) {
      double bound = 0;
      if (!absl::SimpleAtod(item, &bound) || !std::isfinite(bound) || (!bounds.empty() && bound <= bounds.back()))
        return Invalid("rising numbers between commas");
      bounds.push_back(bound);
    }
    return absl::OkStatus();
  };
}

absl::Status ParseUrlFormat(const std::string& text, Config& config) {
  config.kubeflow.ingress_url_format = text;
  return absl::OkStatus();
}

absl::Status ParseSchedulers(const std::string& text, Config& config) {
  config.kubeflow.kube_schedulers = ParseList(text);
  return std::ranges::all_of(config.kubeflow.kube_schedulers, IsDnsSubdomain) ? absl::OkStatus()
                                                                              : Invalid("names between commas");
}

absl::Status ParseListedExecutors(const std::string& text, Config& config) {
  return ParseNumber(text, 0, 10'000, config.listed_executors);
}

absl::Status ParsePrecision(const std::string& text, Config& config) {
  constexpr std::pair<std::string_view, absl::Duration> kUnits[] = {{"nanos", absl::Nanoseconds(1)},
                                                                    {"micros", absl::Microseconds(1)},
                                                                    {"millis", absl::Milliseconds(1)},
                                                                    {"seconds", absl::Seconds(1)},
                                                                    {"minutes", absl::Minutes(1)}};
  const auto* found = std::ranges::find(kUnits, text, &std::pair<std::string_view, absl::Duration>::first);
  if (found == std::end(kUnits)) return Invalid("nanos, micros, millis, seconds or minutes");
  config.kubeflow.stamp_unit = found->second;
  return absl::OkStatus();
}

bool CanBeginName(std::string_view text) {
  return !absl::ascii_isdigit(text[0]) && !AsMetricName(text).starts_with("__");
}

absl::Status ParseMetricPrefix(const std::string& text, Config& config) {
  config.kubeflow_metrics.prefix = text;
  return text.empty() || CanBeginName(text) ? absl::OkStatus() : Invalid("the beginning of a metric's name");
}

absl::Status ParseMetricLabels(const std::string& text, Config& config) {
  config.kubeflow_metrics.labels = ParseList(text);
  const auto is_valid = [](const std::string& name) {
    return CanBeginName(name) && name != "le" && name != "quantile";
  };
  return std::ranges::all_of(config.kubeflow_metrics.labels, is_valid) ? absl::OkStatus()
                                                                       : Invalid("names of labels between commas");
}

}  // namespace

std::vector<Setting> KubeflowSettings() {
  return {
      {"kubeflow.defaultServiceAccount", "", Name(&Options::default_service_account),
       "The account of a driver or a Connect server that names none"},
      {"kubeflow.uiService.enabled", "true", Switch(&Options::ui_service),
       "Give each driver a [Service for its UI](kubeflow.md#objects)"},
      {"kubeflow.ingress.urlFormat", "", ParseUrlFormat,
       "And an Ingress at this address, with `{{$appName}}`, `{{$appNamespace}}` and `{{$appId}}`"},
      {"kubeflow.ingress.className", "", Name(&Options::ingress_class), "The class of every Ingress"},
      {"kubeflow.ingress.tls", "",
       JsonOf(&Options::ingress_tls, "[]IngressTls", "a JSON list of objects with hosts and secretName"),
       "As JSON, the `tls` of an Ingress whose application gives none"},
      {"kubeflow.ingress.annotations", "", JsonOf(&Options::ingress_annotations, "{}string", "a JSON object of texts"),
       "As JSON, its annotations likewise"},
      {"kubeflow.batchScheduler.enabled", "false", Switch(&Options::batch_scheduling),
       "Make the groups of [batch schedulers](kubeflow.md#batch-schedulers)"},
      {"kubeflow.batchScheduler.default", "", Name(&Options::default_scheduler),
       "The one for applications that name none"},
      {"kubeflow.batchScheduler.kubeSchedulerNames", "", ParseSchedulers,
       "The schedulers that run scheduler-plugins, between commas"},
      {"kubeflow.quotaEnforcement.enabled", "false", Switch(&Options::enforces_quota),
       "Launch only when the driver and its first executors fit the namespace's quotas"},
      {"kubeflow.driverStartTimeoutSeconds", "3600", Seconds(&Options::start_timeout),
       "How long a launch is retried, and how long a driver may be pending. 0 means no limit"},
      {"kubeflow.airflow.startupTimeoutSeconds", "0", Seconds(&Options::airflow_startup_timeout),
       "Fail an application of [Airflow's](airflow.md) that has not started this long after its creation. 0 means "
       "never"},
      {"kubeflow.defaultTimeToLiveSeconds", "0", Seconds(&Options::default_time_to_live),
       "For applications that give none. 0 means for ever"},
      {"kubeflow.maxTrackedExecutors", "1000", ParseListedExecutors, "The most entries in `status.executorState`"},
      {"kubeflow.timestampPrecision", "nanos", ParsePrecision,
       "Of the time in a scheduled run's name: `nanos`, `micros`, `millis`, `seconds` or `minutes`"},
      {"kubeflow.metrics.prefix", "", ParseMetricPrefix,
       "Goes before the names of [Kubeflow's metrics](metrics.md#kubeflows-names)"},
      {"kubeflow.metrics.labels", "", ParseMetricLabels, "The applications' labels that these get, and `namespace`"},
      {"kubeflow.metrics.submitLatencyBuckets", "0.5,1,2,4,8,16,32,64,128,256",
       Buckets(&metrics::kubeflow::Options::submit_buckets), "In seconds"},
      {"kubeflow.metrics.startLatencyBuckets", "30,60,90,120,150,180,210,240,270,300",
       Buckets(&metrics::kubeflow::Options::start_buckets), "In seconds"},
  };
}

}  // namespace spark_operator::config
