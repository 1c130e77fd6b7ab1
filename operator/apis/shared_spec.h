// The fields of an application's spec that are the same in both APIs. Their schema is shared_spec.yaml.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/apis/spec_reader.h"
#include "steps/application/application.h"

namespace spark_operator::apis {

struct OutOfMemorySpec {
  double factor = 1.5;
  std::string max_memory;

  void Read(SpecReader& in);
};

struct RetryPolicySpec {
  std::optional<int64_t> disruption_retries;
  std::vector<int64_t> final_exit_codes;
  std::optional<int64_t> lost_node_seconds;
  std::optional<OutOfMemorySpec> out_of_memory;

  void Read(SpecReader& in);
};

struct RunLimitsSpec {
  int64_t deadline_seconds = 0;
  std::optional<int64_t> max_executor_failures;

  void Read(SpecReader& in);
};

struct SizingSpec {
  std::string mode = "Off";
  std::string key;
  std::optional<std::string> min_memory;
  std::optional<std::string> max_memory;

  bool is_on() const { return mode != "Off"; }
  void Read(SpecReader& in);
};

// Fields whose edit never reruns an application: the digest of a Kubeflow spec leaves out every key that is read here.
struct RunPolicySpec {
  int64_t queue_priority = 0;
  RetryPolicySpec retry_policy;
  RunLimitsSpec run_limits;
  SizingSpec sizing;

  void Read(SpecReader& in);
};

// An edit of the fields that this adds reruns a Kubeflow application.
struct SharedSpec : RunPolicySpec {
  bool driver_pod_disruption_budget = false;

  void Read(SpecReader& in);  // NOLINT(bugprone-derived-method-shadowing-base-method): it calls the base's.
};

// `app` with what the shared fields decide.
steps::Application WithSharedFields(const SharedSpec& spec, steps::Application app);

// Whether a spec's sparkConf turns it on.
bool EnablesDynamicAllocation(const StringMap& spark_conf);

}  // namespace spark_operator::apis
