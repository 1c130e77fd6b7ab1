// The spec of a ScheduledSparkApplication. The CRD describes each field.
#pragma once

#include <string>

#include "operator/apis/spec_reader.h"

namespace spark_operator::apis::kubeflow {

struct ScheduleSpec {
  std::string schedule;
  std::string time_zone;
  bool suspend = false;
  std::string concurrency_policy;
  int64_t successful_run_history_limit = 1;
  int64_t failed_run_history_limit = 1;
  Json run_template;  // An application's spec. It stays JSON, since each run gets it as it is written.

  void Read(SpecReader& in);
};

// Any JSON is safe to pass.
ScheduleSpec DecodeScheduleSpec(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
