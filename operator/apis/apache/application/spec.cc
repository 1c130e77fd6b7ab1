#include "operator/apis/apache/application/spec.h"

namespace spark_operator::apis {
namespace {

void ReadAdvised(SpecReader& in, std::string_view key, AdvisedNumber& number) {
  in(key, number.value);
  number.is_set = in.Has(key) && number.value != kOff;
}

}  // namespace

void PodSettingsSpec::Read(SpecReader& in) { in("podTemplateSpec", pod_template_spec); }

void ConfigMapSpec::Read(SpecReader& in) {
  in("name", name);
  in("labels", labels);
  in("annotations", annotations);
  in("data", data);
}

void ServiceIngressSpec::Read(SpecReader& in) {
  service.Read(in);
  ingress.Read(in);
}

void ServiceHttpRouteSpec::Read(SpecReader& in) {
  service.Read(in);
  route.Read(in);
}

void ServiceGrpcRouteSpec::Read(SpecReader& in) {
  service.Read(in);
  route.Read(in);
}

void RestartConfigSpec::Read(SpecReader& in) {
  in("restartPolicy", restart_policy);
  in("maxRestartAttempts", max_restart_attempts);
  in("maxRestartOnFailure", max_restart_on_failure);
  in("maxRestartOnSchedulingFailure", max_restart_on_scheduling_failure);
  in("restartBackoffMillis", restart_backoff_millis);
  in("restartBackoffMillisForFailure", restart_backoff_millis_for_failure);
  in("restartBackoffMillisForSchedulingFailure", restart_backoff_millis_for_scheduling_failure);
  in("restartCounterResetMillis", restart_counter_reset_millis);
  if (!in.json().is_object()) return;
  for (const auto& [key, value] : in.json().get_ref<const Json::object_t&>()) {
    if (!value.is_null() && value != kOff) keys_in_use.push_back(key);
  }
}

void TimeoutConfigSpec::Read(SpecReader& in) {
  in("driverStartTimeoutMillis", driver_start_timeout_millis);
  in("driverReadyTimeoutMillis", driver_ready_timeout_millis);
  in("executorStartTimeoutMillis", executor_start_timeout_millis);
  in("forceTerminationGracePeriodMillis", force_termination_grace_period_millis);
  ReadAdvised(in, "terminationRequeuePeriodMillis", termination_requeue_period_millis);
}

void ExecutorCountsSpec::Read(SpecReader& in) {
  in("initExecutors", init_executors);
  ReadAdvised(in, "minExecutors", min_executors);
  ReadAdvised(in, "maxExecutors", max_executors);
}

void TolerationsSpec::Read(SpecReader& in) {
  in("restartConfig", restart_config);
  in("applicationTimeoutConfig", application_timeout_config);
  in("instanceConfig", instance_config);
  in("resourceRetainPolicy", resource_retain_policy);
  ReadAdvised(in, "resourceRetainDurationMillis", resource_retain_duration_millis);
  in("ttlAfterStopMillis", ttl_after_stop_millis);
}

void ApacheSpec::Read(SpecReader& in) {
  ReadCommon(in);
  shared.Read(in);
  in("suspend", suspend);
  in("mainClass", main_class);
  in("jars", jars);
  in("pyFiles", py_files);
  in("sparkRFiles", spark_r_files);
  in("files", files);
  in("driverArgs", driver_args);
  in("proxyUser", proxy_user);
  in("deploymentMode", deployment_mode);
  in("driverSpec", driver_spec);
  in("executorSpec", executor_spec);
  in("configMapSpecs", config_map_specs);
  in("driverServiceIngressList", driver_service_ingress_list);
  in("driverHttpRouteList", driver_http_route_list);
  in("driverGrpcRouteList", driver_grpc_route_list);
  in("applicationTolerations", application_tolerations);
}

}  // namespace spark_operator::apis
