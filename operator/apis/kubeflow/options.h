// The operator's settings that shape the objects of sparkoperator.k8s.io.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace spark_operator::apis::kubeflow {

struct Options {
  std::string default_service_account;  // Empty for none.
  bool isolates_executors = false;

  bool ui_service = true;
  std::string ingress_url_format;  // Empty for no Ingress.
  std::string ingress_class;
  std::string ingress_tls;  // These two are JSON, or empty.
  std::string ingress_annotations;

  bool batch_scheduling = false;
  std::string default_scheduler;
  std::vector<std::string> kube_schedulers;

  bool enforces_quota = false;
  absl::Duration start_timeout = absl::Hours(1);
  absl::Duration airflow_startup_timeout;            // Zero for none.
  absl::Duration default_time_to_live;               // Zero for none.
  absl::Duration stamp_unit = absl::Nanoseconds(1);  // Of the time in a scheduled run's name.
};

}  // namespace spark_operator::apis::kubeflow
