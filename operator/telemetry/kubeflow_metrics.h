// The metrics of Kubeflow's operator, under its names. Their labels come from users, so their sets are capped.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/time/time.h"

namespace spark_operator::metrics::kubeflow {

inline constexpr size_t kMaxLabelSets = 200;  // Beyond this, label values become "Other".

struct Options {
  std::string prefix;
  std::vector<std::string> labels;
  std::vector<double> submit_buckets;
  std::vector<double> start_buckets;
};

// Replaces each character that Prometheus does not allow in a name with '_'.
std::string AsMetricName(std::string_view text);

// Call once, before the functions below. The names must be valid after AsMetricName, and the buckets must rise.
void Enable(const Options& options);

using Labels = std::map<std::string, std::string>;
Labels LabelsFor(std::string_view ns, const std::map<std::string, std::string, std::less<>>& object_labels);

enum class Count { kAdded, kSubmitted, kFailedSubmission, kSuccess, kFailure, kExecutorSuccess, kExecutorFailure };
enum class Timing { kSuccess, kFailure, kSubmit, kStart };
void Add(Count what, const Labels& labels);
void Observe(Timing what, const Labels& labels, absl::Duration took);

struct Running {
  size_t applications = 0;
  size_t executors = 0;
};
// The gauges of label sets missing from `running` drop to zero.
void SetRunning(const std::map<Labels, Running>& running);

}  // namespace spark_operator::metrics::kubeflow
