#include "operator/apis/kubeflow/driver/spec.h"

namespace spark_operator::apis::kubeflow {

void DependenciesSpec::Read(SpecReader& in) {
  class_path.Read(in);
  in("files", files);
  in("pyFiles", py_files);
  in("archives", archives);
}

void RestartPolicySpec::Read(SpecReader& in) {
  in("type", type);
  in("onFailureRetries", on_failure_retries);
  in("onFailureRetryInterval", on_failure_retry_interval);
  in("onSubmissionFailureRetries", on_submission_failure_retries);
  in("onSubmissionFailureRetryInterval", on_submission_failure_retry_interval);
  is_empty = in.json().empty();
  has_retry_counts = in.Has("onFailureRetries") || in.Has("onSubmissionFailureRetries");
}

void ExposureSpec::Read(SpecReader& in) {
  in("servicePort", service_port);
  in("servicePortName", service_port_name);
  in("serviceType", service_type);
  in("serviceLabels", service_labels);
  in("serviceAnnotations", service_annotations);
  in("ingressAnnotations", ingress_annotations);
  in("ingressTLS", ingress_tls);
}

void DriverIngressSpec::Read(SpecReader& in) {
  ExposureSpec::Read(in);
  in("ingressURLFormat", ingress_url_format);
}

void BatchSchedulerSpec::Read(SpecReader& in) {
  in("queue", queue);
  in("priorityClassName", priority_class_name);
  in("resources", resources);
}

void PrometheusSpec::Read(SpecReader& in) {
  in("jmxExporterJar", jmx_exporter_jar);
  in("port", port);
  in("portName", port_name);
  in("configuration", configuration);
  in("configFile", config_file);
}

void MonitoringSpec::Read(SpecReader& in) {
  in("exposeDriverMetrics", expose_driver_metrics);
  in("exposeExecutorMetrics", expose_executor_metrics);
  in("metricsProperties", metrics_properties);
  in("metricsPropertiesFile", metrics_properties_file);
  in("prometheus", prometheus);
  is_empty = in.json().empty();
}

void KubeflowSpec::Read(SpecReader& in) {
  ReadCommon(in);
  shared.Read(in);
  in("type", type);
  in("mode", mode);
  in("mainApplicationFile", main_application_file);
  in("mainClass", main_class);
  in("arguments", arguments);
  in("proxyUser", proxy_user);
  in("imagePullPolicy", image_pull_policy);
  in("imagePullSecrets", image_pull_secrets);
  in("pythonVersion", python_version);
  in("memoryOverheadFactor", memory_overhead_factor);
  in("sparkConfigMap", spark_config_map);
  in("hadoopConfigMap", hadoop_config_map);
  in("deps", deps);
  in("volumes", volumes);
  in("nodeSelector", node_selector);
  in("driver", driver);
  in("executor", executor);
  in("restartPolicy", restart_policy);
  in("suspend", suspend);
  in("timeToLiveSeconds", time_to_live_seconds);
  in("sparkUIOptions", spark_ui_options);
  in("driverIngressOptions", driver_ingress_options);
  in("batchScheduler", batch_scheduler);
  in("batchSchedulerOptions", batch_scheduler_options);
  in("monitoring", monitoring);
  in("failureRetries", failure_retries);
  in("retryInterval", retry_interval);
  in.Ignore("labels");
}

}  // namespace spark_operator::apis::kubeflow
