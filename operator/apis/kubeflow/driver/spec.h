// The spec of a SparkApplication in sparkoperator.k8s.io. The CRD describes each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/apis/kubeflow/common_spec.h"
#include "operator/apis/kubeflow/driver/role_spec.h"
#include "operator/apis/shared_spec.h"

namespace spark_operator::apis::kubeflow {

struct DependenciesSpec {
  JarsSpec class_path;
  std::vector<std::string> files;
  std::vector<std::string> py_files;
  std::vector<std::string> archives;

  void Read(SpecReader& in);
};

struct RestartPolicySpec {
  std::string type;
  std::optional<int64_t> on_failure_retries;
  int64_t on_failure_retry_interval = 5;
  std::optional<int64_t> on_submission_failure_retries;
  int64_t on_submission_failure_retry_interval = 5;
  bool is_empty = true;
  bool has_retry_counts = false;

  void Read(SpecReader& in);
};

// A Service for one port of the driver, and its Ingress.
struct ExposureSpec {
  std::optional<int64_t> service_port;
  std::string service_port_name;
  std::string service_type;
  StringMap service_labels;
  StringMap service_annotations;
  StringMap ingress_annotations;
  Json ingress_tls;

  void Read(SpecReader& in);
};

struct DriverIngressSpec : ExposureSpec {
  std::string ingress_url_format;

  void Read(SpecReader& in);  // NOLINT(bugprone-derived-method-shadowing-base-method): it calls the base's.
};

struct BatchSchedulerSpec {
  std::string queue;
  std::string priority_class_name;
  Json resources;  // A ResourceList.

  void Read(SpecReader& in);
};

struct PrometheusSpec {
  std::string jmx_exporter_jar;
  int64_t port = 8090;
  std::string port_name;
  std::optional<std::string> configuration;
  std::string config_file;

  void Read(SpecReader& in);
};

struct MonitoringSpec {
  bool expose_driver_metrics = false;
  bool expose_executor_metrics = false;
  std::optional<std::string> metrics_properties;
  std::string metrics_properties_file;
  std::optional<PrometheusSpec> prometheus;
  bool is_empty = true;

  void Read(SpecReader& in);
};

struct KubeflowSpec : CommonSpec {
  SharedSpec shared;
  std::string type;
  std::string mode;
  std::string main_application_file;
  std::string main_class;
  std::vector<std::string> arguments;
  std::string proxy_user;
  std::string image_pull_policy;
  std::vector<std::string> image_pull_secrets;
  std::string python_version;
  std::string memory_overhead_factor;
  std::string spark_config_map;
  std::string hadoop_config_map;
  DependenciesSpec deps;
  Json volumes;
  StringMap node_selector;
  DriverSpec driver;
  ExecutorSpec executor;
  RestartPolicySpec restart_policy;
  bool suspend = false;
  std::optional<int64_t> time_to_live_seconds;
  std::optional<ExposureSpec> spark_ui_options;
  std::vector<DriverIngressSpec> driver_ingress_options;
  std::string batch_scheduler;
  BatchSchedulerSpec batch_scheduler_options;
  MonitoringSpec monitoring;
  // These two only cause a warning.
  std::optional<int64_t> failure_retries;
  std::optional<int64_t> retry_interval;

  void Read(SpecReader& in);
};

}  // namespace spark_operator::apis::kubeflow
