#include "operator/config/kubeflow_flags.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"

namespace spark_operator::cli {
namespace {

constexpr std::string_view kGates = "--feature-gates";
constexpr std::string_view kTimeToLive = "--default-time-to-live-seconds";

enum class Takes { kText, kSwitch, kList, kNamespaces, kRate, kDuration, kAddress, kEncoder };

struct Spelling {
  std::string_view flag;
  std::string_view key;  // Empty if the flag means nothing here.
  Takes takes = Takes::kText;
  std::string_view help;
};

constexpr Spelling kSpellings[] = {
    {"--enable-driver-pdb", "driverPodDisruptionBudget.enabled", Takes::kSwitch,
     "Honour spec.driverPodDisruptionBudget"},
    {"--namespaces", "watchedNamespaces", Takes::kNamespaces},
    {"--namespace-selector", "watchedNamespaceSelector"},
    {"--controller-threads", "reconciler.parallelism"},
    {"--kube-api-qps", "api.requestsPerSecond", Takes::kRate},
    {"--kube-api-burst", "api.requestBurst"},
    {"--max-tracked-executor-per-app", "kubeflow.maxTrackedExecutors"},
    {kTimeToLive, "kubeflow.defaultTimeToLiveSeconds"},
    {"--enable-ui-service", "kubeflow.uiService.enabled", Takes::kSwitch},
    {"--ingress-url-format", "kubeflow.ingress.urlFormat"},
    {"--ingress-class-name", "kubeflow.ingress.className"},
    {"--ingress-tls", "kubeflow.ingress.tls"},
    {"--ingress-annotations", "kubeflow.ingress.annotations"},
    {"--enable-batch-scheduler", "kubeflow.batchScheduler.enabled", Takes::kSwitch},
    {"--default-batch-scheduler", "kubeflow.batchScheduler.default"},
    {"--kube-scheduler-names", "kubeflow.batchScheduler.kubeSchedulerNames", Takes::kList},
    {"--enable-resource-quota-enforcement", "kubeflow.quotaEnforcement.enabled", Takes::kSwitch},
    {"--scheduled-spark-application-timestamp-precision", "kubeflow.timestampPrecision"},
    {"--leader-election", "leaderElection.enabled", Takes::kSwitch},
    {"--leader-election-lock-name", "leaderElection.leaseName"},
    {"--leader-election-lock-namespace", "namespace"},
    {"--leader-election-lease-duration", "leaderElection.leaseDurationSeconds", Takes::kDuration},
    {"--leader-election-renew-deadline", "leaderElection.renewDeadlineSeconds", Takes::kDuration},
    {"--leader-election-retry-period", "leaderElection.retryPeriodSeconds", Takes::kDuration},
    {"--health-probe-bind-address", "health.probePort", Takes::kAddress},
    {"--metrics-bind-address", "metrics.port", Takes::kAddress},
    {"--metrics-endpoint", "metrics.path"},
    {"--metrics-prefix", "kubeflow.metrics.prefix"},
    {"--metrics-labels", "kubeflow.metrics.labels", Takes::kList},
    {"--metrics-job-submit-latency-buckets", "kubeflow.metrics.submitLatencyBuckets", Takes::kList},
    {"--metrics-job-start-latency-buckets", "kubeflow.metrics.startLatencyBuckets", Takes::kList},
    {"--zap-log-level", "log.level"},
    {"--zap-encoder", "log.format", Takes::kEncoder},
    {"--enable-metrics", "", Takes::kSwitch},
    {"--cache-sync-timeout"},
    {"--driver-pod-creation-grace-period"},
    {"--pprof-bind-address"},
    {"--workqueue-ratelimiter-bucket-qps"},
    {"--workqueue-ratelimiter-bucket-size"},
    {"--workqueue-ratelimiter-max-delay"},
};

// The setting's value. Empty leaves the setting as it is.
absl::StatusOr<std::string> Convert(const Spelling& spelling, const Arguments& arguments) {
  std::string text = arguments.Last(spelling.flag);
  std::string all = absl::StrJoin(arguments.All(spelling.flag), ",");
  switch (spelling.takes) {
    case Takes::kList:
      return all;
    case Takes::kNamespaces:
      // Kubeflow's chart passes a pair of quotes for "all". Beside a selector, none are added.
      all = absl::StrReplaceAll(all, {{"\"", ""}});
      return !ParseList(all).empty() ? all : arguments.Last("--namespace-selector").empty() ? "*" : "";
    case Takes::kRate:
      if (double rate = 0; absl::SimpleAtod(text, &rate)) return absl::StrCat(std::ceil(std::max(rate, 0.0)));
      return Invalid(spelling.flag, " is \"", text, "\", but must be a number");
    case Takes::kDuration:
      if (absl::Duration duration; absl::ParseDuration(text, &duration))
        return absl::StrCat(absl::ToInt64Seconds(absl::Ceil(duration, absl::Seconds(1))));
      return Invalid(spelling.flag, " is \"", text, "\", but must be a duration, as in 15s");
    case Takes::kAddress:
      return text == "0" ? "" : text.substr(text.rfind(':') + 1);
    case Takes::kEncoder:
      return text == "console" ? "text" : text;
    default:
      return text;
  }
}

// Returns whether DefaultTimeToLive is on.
absl::StatusOr<bool> ReadGates(const Arguments& arguments, FlagSettings& out) {
  bool has_time_to_live = false;
  for (const std::string& gate : ParseList(absl::StrJoin(arguments.All(kGates), ","))) {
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

std::vector<Flag> KubeflowFlags() {
  std::vector<Flag> flags = {{.name = kGates, .value = "VALUE", .may_be_empty = true}};
  for (const Spelling& each : kSpellings) {
    const bool is_switch = each.takes == Takes::kSwitch;
    flags.push_back({.name = each.flag,
                     .value = is_switch ? "" : "VALUE",
                     .help = each.help,
                     .is_boolean = is_switch,
                     .may_be_empty = true});
  }
  return flags;
}

absl::StatusOr<FlagSettings> SettingsFromFlags(const Arguments& arguments) {
  FlagSettings out;
  ASSIGN_OR_RETURN(const bool has_time_to_live, ReadGates(arguments, out));
  for (const Spelling& each : kSpellings) {
    if (!arguments.Has(each.flag)) continue;
    // Without its gate that flag does nothing there, so it must not begin to delete applications here.
    if (each.flag == kTimeToLive && !has_time_to_live) {
      out.ignored.push_back(absl::StrCat(kTimeToLive, ", without ", kGates, "=DefaultTimeToLive=true"));
    } else if (each.key.empty()) {
      if (each.flag != "--enable-metrics" || arguments.Last(each.flag) != "true") out.ignored.emplace_back(each.flag);
    } else {
      ASSIGN_OR_RETURN(const std::string value, Convert(each, arguments));
      if (value.empty()) continue;
      Config scratch;
      const absl::Status wanted = std::ranges::find(Settings(), each.key, &Setting::key)->parse(value, scratch);
      if (!wanted.ok())
        return Invalid(each.flag, " is \"", arguments.Last(each.flag), "\", but must be ", wanted.message());
      out.assignments.push_back(absl::StrCat(kKeyPrefix, each.key, "=", value));
    }
  }
  return out;
}

}  // namespace spark_operator::cli
