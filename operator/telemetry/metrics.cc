#include "operator/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "operator/telemetry/kubeflow_families.h"
#include "operator/telemetry/process_usage.h"
#include "operator/telemetry/usage_counters.h"

namespace spark_operator::metrics {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;
using prometheus::Labels;
using prometheus::Registry;

const std::string kPrefix = "spark_operator_";
const Histogram::BucketBoundaries kBrief = {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60};
const Histogram::BucketBoundaries kLong = {0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600};
const Histogram::BucketBoundaries kQueueWaits = {1, 10, 60, 300, 1800, 7200};
constexpr size_t kMaxNamedSeries = 1000;

struct Accumulated {
  Family<Counter>& NewCounter(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(kPrefix + name).Help(help).Register(registry);
  }
  Family<Histogram>& NewHistogram(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(kPrefix + name).Help(help).Register(registry);
  }

  Registry registry;
  Family<Counter>& requests = NewCounter("api_requests_total", "Requests to the API server. Code 0 is no reply.");
  Family<Counter>& watch_restarts = NewCounter("watch_restarts_total", "Watches that ended and began again.");
  Family<Counter>& outcomes = NewCounter("attempt_outcomes_total", "Attempts that ended, by outcome.");
  Family<Counter>& failures = NewCounter("application_failures_total", "Applications that failed for good.");
  Family<Counter>& errors = NewCounter("reconcile_errors_total", "Reconciles that failed and were retried.");
  Family<Counter>& core_seconds = NewCounter("reserved_core_seconds_total", "Cores that pods requested, over time.");
  Family<Counter>& gib_seconds = NewCounter("reserved_gib_seconds_total", "GiB that pods requested, over time.");
  Family<Counter>& cost = NewCounter("cost_total", "What those cost, at the prices in the settings.");
  Family<Histogram>& reconciles = NewHistogram("reconcile_duration_seconds", "Time that one reconcile took.");
  Family<Histogram>& queue_waits =
      NewHistogram("admission_queue_wait_seconds", "From joining a queue's line to the admission.");
  Histogram& launches =
      NewHistogram("launch_latency_seconds", "From an application's creation to its first driver pod.").Add({}, kLong);
  Histogram& starts =
      NewHistogram("start_latency_seconds", "From a driver pod's creation to its start.").Add({}, kLong);
  Histogram& sentinels =
      NewHistogram("sentinel_round_trip_seconds", "From touching a sentinel to its reconcile.").Add({}, kBrief);
};

Accumulated& All() {
  static Accumulated all;
  return all;
}

double Seconds(absl::Duration duration) { return absl::ToDoubleSeconds(std::max(duration, absl::ZeroDuration())); }

// A registry for one scrape, so that no gauge outlives what it described.
struct Snapshot {
  void Set(const std::string& name, const char* help, auto value, const Labels& labels = {}) {
    prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add(labels).Set(static_cast<double>(value));
  }

  void SetController(const ControllerReadings& in) {
    for (const auto& [state, count] : in.by_state) {
      Set(absl::StrCat(kPrefix, in.gauge), "Resources in scope, by state.", count, {{"state", std::string(state)}});
    }
    const Labels kind = {{"kind", std::string(in.kind)}};
    Set(kPrefix + "queue_depth", "Resources that wait for a worker.", in.queue_depth, kind);
    Set(kPrefix + "queue_age_seconds", "How long the oldest of them has waited.", Seconds(in.queue_age), kind);
    Set(kPrefix + "sentinels", "Sentinels that this replica touches.", in.sentinels, kind);
    Set(kPrefix + "sentinels_missed", "Sentinels whose change did not come back in time.", in.missed_sentinels, kind);
    Set(kPrefix + "namespaces", "Namespaces in scope. All of them count as one.", in.watched_namespaces, kind);
    Set(kPrefix + "namespaces_failing", "Namespaces that cannot be listed or watched.", in.failing_namespaces, kind);
    SetBounded(in.gauges);
  }

  void SetBounded(std::vector<Gauge> gauges) {
    std::ranges::stable_sort(gauges, std::ranges::greater(), &Gauge::value);
    std::map<std::string_view, size_t> series;
    for (const Gauge& each : gauges) {
      if (++series[each.name] <= kMaxNamedSeries) Set(kPrefix + each.name, each.help, each.value, each.labels);
    }
  }

  void SetProcess(const ProcessUsage& usage) {
    prometheus::BuildCounter()
        .Name("process_cpu_seconds_total")
        .Help("User and system CPU time.")
        .Register(registry)
        .Add({})
        .Increment(Seconds(usage.cpu));
    Set("process_resident_memory_bytes", "Resident memory.", usage.resident_bytes);
    Set("process_virtual_memory_bytes", "Virtual memory.", usage.virtual_bytes);
    Set("process_open_fds", "Open file descriptors.", usage.open_files);
    Set("process_max_fds", "The limit on open file descriptors.", usage.max_files);
    Set("process_start_time_seconds", "When the process began, in Unix time.", absl::ToUnixSeconds(usage.started));
  }

  Registry registry;
};

}  // namespace

void CountRequest(std::string_view verb, int code) {
  // Finding a series by its labels is slow.
  static absl::flat_hash_map<std::pair<std::string, int>, Counter*> series;
  Counter*& counter = series[{std::string(verb), code}];
  if (counter == nullptr) counter = &All().requests.Add({{"verb", std::string(verb)}, {"code", absl::StrCat(code)}});
  counter->Increment();
}

void CountWatchRestart(std::string_view kind, std::string_view reason) {
  All().watch_restarts.Add({{"kind", std::string(kind)}, {"reason", std::string(reason)}}).Increment();
}

void CountOutcomes(std::string_view outcome, int count) {
  All().outcomes.Add({{"outcome", std::string(outcome)}}).Increment(count);
}

void CountFailure(std::string_view ns, std::string_view reason) {
  static std::set<Labels> named;
  Labels labels = {{"namespace", std::string(ns)}, {"reason", std::string(reason)}};
  if (named.size() < kMaxNamedSeries) named.insert(labels);
  if (!named.contains(labels)) labels["namespace"] = "(other)";
  All().failures.Add(labels).Increment();
}

void CountUsage(std::string_view ns, double core_seconds, double gib_seconds, std::optional<double> cost) {
  static std::set<std::string, std::less<>> named;
  if (named.size() < kMaxNamedSeries) named.emplace(ns);
  const Labels labels = {{"namespace", std::string(named.contains(ns) ? ns : "(other)")}};
  All().core_seconds.Add(labels).Increment(core_seconds);
  All().gib_seconds.Add(labels).Increment(gib_seconds);
  if (cost) All().cost.Add(labels).Increment(*cost);
}

void CountReconcileErrors(std::string_view kind, int count) {
  All().errors.Add({{"kind", std::string(kind)}}).Increment(count);
}

void ObserveReconcile(std::string_view kind, absl::Duration took) {
  All().reconciles.Add({{"kind", std::string(kind)}}, kBrief).Observe(Seconds(took));
}

void ObserveQueueWait(std::string_view ns, absl::Duration took) {
  static std::set<std::string, std::less<>> named;
  if (named.size() < kMaxNamedSeries) named.emplace(ns);
  All()
      .queue_waits.Add({{"namespace", std::string(named.contains(ns) ? ns : "(other)")}}, kQueueWaits)
      .Observe(Seconds(took));
}

void ObserveLaunch(absl::Duration took) { All().launches.Observe(Seconds(took)); }
void ObserveStart(absl::Duration took) { All().starts.Observe(Seconds(took)); }
void ObserveSentinel(absl::Duration round_trip) { All().sentinels.Observe(Seconds(round_trip)); }

std::string Render(const Readings& readings) {
  Snapshot now;
  now.Set(kPrefix + "build_info", "Always 1.", 1, {{"version", std::string(readings.version)}});
  now.Set(kPrefix + "leader", "1 on the replica that reconciles.", readings.leader);
  now.Set(kPrefix + "healthy", "1 while /healthz passes.", readings.healthy);
  now.Set(kPrefix + "config_last_reload_successful", "0 while the dynamic settings cannot be read or are wrong.",
          readings.config_is_current);
  for (const ControllerReadings& controller : readings.controllers) now.SetController(controller);
  now.SetBounded(readings.gauges);
  now.SetProcess(ReadProcessUsage());
  std::vector<prometheus::MetricFamily> families = now.registry.Collect();
  families.append_range(All().registry.Collect());
  families.append_range(KubeflowFamilies(families, readings.controllers));
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace spark_operator::metrics
