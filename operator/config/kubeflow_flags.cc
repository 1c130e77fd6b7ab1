#include "operator/config/kubeflow_flags.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"

namespace spark_operator::config {
namespace {

constexpr std::string_view kGates = "--feature-gates";
constexpr std::string_view kTimeToLive = "--default-time-to-live-seconds";

enum class ValueType { kText, kSwitch, kList, kNamespaces, kRate, kDuration, kAddress, kEncoder };

struct FlagAlias {
  std::string_view flag;
  std::string_view key;  // Empty if the flag means nothing here.
  ValueType type = ValueType::kText;
  std::string_view help;
};

constexpr FlagAlias kAliases[] = {
    {"--enable-driver-pdb", "driverPodDisruptionBudget.enabled", ValueType::kSwitch,
     "Honour spec.driverPodDisruptionBudget"},
    {"--namespaces", "watchedNamespaces", ValueType::kNamespaces},
    {"--namespace-selector", "watchedNamespaceSelector"},
    {"--controller-threads", "reconciler.parallelism"},
    {"--kube-api-qps", "api.requestsPerSecond", ValueType::kRate},
    {"--kube-api-burst", "api.requestBurst"},
    {"--max-tracked-executor-per-app", "kubeflow.maxTrackedExecutors"},
    {kTimeToLive, "kubeflow.defaultTimeToLiveSeconds"},
    {"--default-service-account", "kubeflow.defaultServiceAccount"},
    {"--enable-ui-service", "kubeflow.uiService.enabled", ValueType::kSwitch},
    {"--ingress-url-format", "kubeflow.ingress.urlFormat"},
    {"--ingress-class-name", "kubeflow.ingress.className"},
    {"--ingress-tls", "kubeflow.ingress.tls"},
    {"--ingress-annotations", "kubeflow.ingress.annotations"},
    {"--enable-batch-scheduler", "kubeflow.batchScheduler.enabled", ValueType::kSwitch},
    {"--default-batch-scheduler", "kubeflow.batchScheduler.default"},
    {"--kube-scheduler-names", "kubeflow.batchScheduler.kubeSchedulerNames", ValueType::kList},
    {"--enable-resource-quota-enforcement", "kubeflow.quotaEnforcement.enabled", ValueType::kSwitch},
    {"--scheduled-spark-application-timestamp-precision", "kubeflow.timestampPrecision"},
    {"--leader-election", "leaderElection.enabled", ValueType::kSwitch},
    {"--leader-election-lock-name", "leaderElection.leaseName"},
    {"--leader-election-lock-namespace", "namespace"},
    {"--leader-election-lease-duration", "leaderElection.leaseDurationSeconds", ValueType::kDuration},
    {"--leader-election-renew-deadline", "leaderElection.renewDeadlineSeconds", ValueType::kDuration},
    {"--leader-election-retry-period", "leaderElection.retryPeriodSeconds", ValueType::kDuration},
    {"--health-probe-bind-address", "health.probePort", ValueType::kAddress},
    {"--metrics-bind-address", "metrics.port", ValueType::kAddress},
    {"--metrics-endpoint", "metrics.path"},
    {"--metrics-prefix", "kubeflow.metrics.prefix"},
    {"--metrics-labels", "kubeflow.metrics.labels", ValueType::kList},
    {"--metrics-job-submit-latency-buckets", "kubeflow.metrics.submitLatencyBuckets", ValueType::kList},
    {"--metrics-job-start-latency-buckets", "kubeflow.metrics.startLatencyBuckets", ValueType::kList},
    {"--zap-log-level", "log.level"},
    {"--zap-encoder", "log.format", ValueType::kEncoder},
    {"--enable-metrics", "", ValueType::kSwitch},
    {"--cache-sync-timeout"},
    {"--driver-pod-creation-grace-period"},
    {"--pprof-bind-address"},
    {"--workqueue-ratelimiter-bucket-qps"},
    {"--workqueue-ratelimiter-bucket-size"},
    {"--workqueue-ratelimiter-max-delay"},
};

std::string LastValue(const FlagValues& flags, std::string_view name) {
  const auto found = flags.find(name);
  return found == flags.end() || found->second.empty() ? "" : found->second.back();
}

std::string JoinedValues(const FlagValues& flags, std::string_view name) {
  const auto found = flags.find(name);
  return found == flags.end() ? "" : absl::StrJoin(found->second, ",");
}

// The setting's value. Empty leaves the setting as it is.
absl::StatusOr<std::string> Convert(const FlagAlias& alias, const FlagValues& flags) {
  std::string text = LastValue(flags, alias.flag);
  std::string all = JoinedValues(flags, alias.flag);
  switch (alias.type) {
    case ValueType::kList:
      return all;
    case ValueType::kNamespaces:
      // Kubeflow's chart passes a pair of quotes for "all". With a selector, that adds no namespaces.
      all = absl::StrReplaceAll(all, {{"\"", ""}});
      return !ParseList(all).empty() ? all : LastValue(flags, "--namespace-selector").empty() ? "*" : "";
    case ValueType::kRate:
      if (double rate = 0; absl::SimpleAtod(text, &rate)) return absl::StrCat(std::ceil(std::max(rate, 0.0)));
      return Invalid(alias.flag, " is \"", text, "\", but must be a number");
    case ValueType::kDuration:
      if (absl::Duration duration; absl::ParseDuration(text, &duration))
        return absl::StrCat(absl::ToInt64Seconds(absl::Ceil(duration, absl::Seconds(1))));
      return Invalid(alias.flag, " is \"", text, "\", but must be a duration, as in 15s");
    case ValueType::kAddress:
      return text == "0" ? "" : text.substr(text.rfind(':') + 1);
    case ValueType::kEncoder:
      return text == "console" ? "text" : text;
    default:
      return text;
  }
}

// Returns whether DefaultTimeToLive is on.
absl::StatusOr<bool> ReadGates(const FlagValues& flags, FlagSettings& out) {
  bool has_time_to_live = false;
  for (const std::string& gate : ParseList(JoinedValues(flags, kGates))) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(gate, '=');
    bool is_on = false;
    if (!ParseSwitch(parts.second, is_on).ok())
      return Invalid(kGates, ": \"", gate, "\" must be NAME=true or NAME=false");
    if (parts.first == "DefaultTimeToLive") {
      has_time_to_live = is_on;
    } else if (is_on) {
      out.ignored.push_back(absl::StrCat(kGates, "=", gate));
    }
  }
  return has_time_to_live;
}

}  // namespace

std::vector<SettingFlag> SettingFlags() {
  std::vector<SettingFlag> flags = {{kGates}};
  for (const FlagAlias& alias : kAliases) flags.push_back({alias.flag, alias.type == ValueType::kSwitch, alias.help});
  return flags;
}

absl::StatusOr<FlagSettings> SettingsFromFlags(const FlagValues& flags) {
  FlagSettings out;
  ASSIGN_OR_RETURN(const bool has_time_to_live, ReadGates(flags, out));
  for (const FlagAlias& each : kAliases) {
    if (!flags.contains(each.flag)) continue;
    // Kubeflow's operator ignores this flag without its gate, so it must not start deleting applications here.
    if (each.flag == kTimeToLive && !has_time_to_live) {
      out.ignored.push_back(absl::StrCat(kTimeToLive, ", without ", kGates, "=DefaultTimeToLive=true"));
    } else if (each.key.empty()) {
      if (each.flag != "--enable-metrics" || LastValue(flags, each.flag) != "true") out.ignored.emplace_back(each.flag);
    } else {
      ASSIGN_OR_RETURN(const std::string value, Convert(each, flags));
      if (value.empty()) continue;
      Config scratch;
      const absl::Status wanted = std::ranges::find(Settings(), each.key, &Setting::key)->parse(value, scratch);
      if (!wanted.ok())
        return Invalid(each.flag, " is \"", LastValue(flags, each.flag), "\", but must be ", wanted.message());
      out.assignments.push_back(absl::StrCat(kKeyPrefix, each.key, "=", value));
    }
  }
  return out;
}

}  // namespace spark_operator::config
