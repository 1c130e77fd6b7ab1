#include "operator/telemetry/kubeflow_metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/summary.h>

#include <algorithm>
#include <memory>
#include <set>

#include "absl/strings/ascii.h"
#include "operator/telemetry/kubeflow_families.h"

namespace spark_operator::metrics {
namespace kubeflow {
namespace {

using prometheus::Family;

struct Description {
  const char* name;
  const char* help;
};

// In the order of Count.
constexpr Description kCounters[] = {
    {"spark_application_count", "Applications that were accepted."},
    {"spark_application_submit_count", "Drivers that were created."},
    {"spark_application_failed_submission_count", "Submissions that failed."},
    {"spark_application_success_count", "Applications that completed."},
    {"spark_application_failure_count", "Applications that failed."},
    {"spark_executor_success_count", "Executors that completed."},
    {"spark_executor_failure_count", "Executors that failed."},
};

// In the order of Timing. The last two are histograms as well.
constexpr Description kSummaries[] = {
    {"spark_application_success_execution_time_seconds", "From the last submission to completion."},
    {"spark_application_failure_execution_time_seconds", "From the last submission to failure."},
    {"spark_application_submit_latency_seconds", "From an application's creation to its first submission."},
    {"spark_application_start_latency_seconds", "From an application's creation until its first driver runs."},
};

struct Families {
  explicit Families(Options given) : options(std::move(given)) {
    for (const Description& each : kCounters) counters.push_back(Register(prometheus::BuildCounter(), each));
    for (const Description& each : kSummaries) summaries.push_back(Register(prometheus::BuildSummary(), each));
  }

  template <typename Builder>
  auto Register(Builder builder, const Description& what, const char* suffix = "")
      -> decltype(&builder.Register(std::declval<prometheus::Registry&>())) {
    return &builder.Name(AsMetricName(options.prefix + what.name + suffix)).Help(what.help).Register(registry);
  }

  const Options options;
  prometheus::Registry registry;
  std::set<Labels> label_sets;
  std::vector<Family<prometheus::Counter>*> counters;
  std::vector<Family<prometheus::Summary>*> summaries;
  Family<prometheus::Histogram>* submits = Register(prometheus::BuildHistogram(), kSummaries[2], "_histogram");
  Family<prometheus::Histogram>* starts = Register(prometheus::BuildHistogram(), kSummaries[3], "_histogram");
  Family<prometheus::Gauge>* applications =
      Register(prometheus::BuildGauge(), {"spark_application_running_count", "Applications that are running."});
  Family<prometheus::Gauge>* executors =
      Register(prometheus::BuildGauge(), {"spark_executor_running_count", "Executors that are running."});
};

std::unique_ptr<Families> families;

}  // namespace

std::string AsMetricName(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  return name;
}

void Enable(const Options& options) { families = std::make_unique<Families>(options); }

Labels LabelsFor(std::string_view ns, const std::map<std::string, std::string, std::less<>>& object_labels) {
  Labels labels;
  for (const std::string& given : families->options.labels) {
    const std::string name = AsMetricName(given);
    labels[name] = name == "namespace" ? ns : "Unknown";
  }
  for (const auto& [key, value] : object_labels) {
    if (const auto found = labels.find(AsMetricName(key)); found != labels.end()) found->second = value;
  }
  if (!families->label_sets.contains(labels) && families->label_sets.size() >= kMaxLabelSets) {
    for (auto& [name, value] : labels) value = "Other";
  }
  // At zero first, or Prometheus would miss their first increase.
  if (families->label_sets.insert(labels).second) {
    for (Family<prometheus::Counter>* counter : families->counters) counter->Add(labels);
  }
  return labels;
}

void Add(Count what, const Labels& labels) { families->counters[static_cast<size_t>(what)]->Add(labels).Increment(); }

void Observe(Timing what, const Labels& labels, absl::Duration took) {
  if (took == absl::InfiniteDuration() || took == -absl::InfiniteDuration()) return;
  const double seconds = std::max(absl::ToDoubleSeconds(took), 0.0);
  families->summaries[static_cast<size_t>(what)]->Add(labels, prometheus::Summary::Quantiles()).Observe(seconds);
  if (what == Timing::kSubmit) families->submits->Add(labels, families->options.submit_buckets).Observe(seconds);
  if (what == Timing::kStart) families->starts->Add(labels, families->options.start_buckets).Observe(seconds);
}

void SetRunning(const std::map<Labels, Running>& running) {
  for (const Labels& labels : families->label_sets) {
    const Running now = running.contains(labels) ? running.at(labels) : Running();
    families->applications->Add(labels).Set(static_cast<double>(now.applications));
    families->executors->Add(labels).Set(static_cast<double>(now.executors));
  }
}

}  // namespace kubeflow

std::vector<prometheus::MetricFamily> KubeflowFamilies(const std::vector<prometheus::MetricFamily>& own,
                                                       const std::vector<ControllerReadings>& controllers) {
  if (!kubeflow::families) return {};
  std::vector<prometheus::MetricFamily> all = kubeflow::families->registry.Collect();
  const auto alias = [&](std::string_view from, const char* to) -> prometheus::MetricFamily& {
    const auto source = std::ranges::find(own, from, &prometheus::MetricFamily::name);
    prometheus::MetricFamily& family = all.emplace_back(source == own.end() ? prometheus::MetricFamily() : *source);
    family.name = to;
    for (prometheus::ClientMetric& metric : family.metric) {
      const std::string queue(
          std::ranges::find(controllers, metric.label.at(0).value, &ControllerReadings::kind)->queue);
      metric.label = {{"controller", queue}, {"name", queue}};
    }
    std::erase_if(family.metric, [](const prometheus::ClientMetric& metric) { return metric.label[0].value.empty(); });
    return family;
  };
  alias("spark_operator_queue_depth", "workqueue_depth");
  alias("spark_operator_reconcile_errors_total", "workqueue_retries_total");
  alias("spark_operator_reconcile_duration_seconds", "workqueue_work_duration_seconds");
  prometheus::MetricFamily& adds = alias("spark_operator_reconcile_duration_seconds", "workqueue_adds_total");
  adds.help = "Reconciles.";
  adds.type = prometheus::MetricType::Counter;
  for (prometheus::ClientMetric& metric : adds.metric)
    metric.counter.value = static_cast<double>(metric.histogram.sample_count);
  std::erase_if(all, [](const prometheus::MetricFamily& family) { return family.metric.empty(); });
  return all;
}

}  // namespace spark_operator::metrics
