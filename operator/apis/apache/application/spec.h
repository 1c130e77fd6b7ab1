// The spec of a SparkApplication in spark.apache.org. The CRD describes each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/apis/apache/common_spec.h"
#include "operator/apis/shared_spec.h"

namespace spark_operator::apis {

// What the CRD fills in for a duration that is turned off.
inline constexpr int64_t kOff = -1;

// A number that validate may call ineffective, even if it has the wrong type.
struct AdvisedNumber {
  std::optional<int64_t> value;
  bool is_set = false;  // To anything but kOff.
};

struct PodSettingsSpec {
  Json pod_template_spec;

  void Read(SpecReader& in);
};

struct ConfigMapSpec {
  std::string name;
  StringMap labels;
  StringMap annotations;
  StringMap data;

  void Read(SpecReader& in);
};

// A Service for the driver, and an Ingress in front of it.
struct ServiceIngressSpec {
  ObjectParts service = {"service"};
  ObjectParts ingress = {"ingress"};

  void Read(SpecReader& in);
};

struct ServiceHttpRouteSpec {
  ObjectParts service = {"service"};
  ObjectParts route = {"httpRoute"};

  void Read(SpecReader& in);
};

struct ServiceGrpcRouteSpec {
  ObjectParts service = {"service"};
  ObjectParts route = {"grpcRoute"};

  void Read(SpecReader& in);
};

struct RestartConfigSpec {
  std::optional<std::string> restart_policy;
  std::optional<int64_t> max_restart_attempts;
  std::optional<int64_t> max_restart_on_failure;
  std::optional<int64_t> max_restart_on_scheduling_failure;
  std::optional<int64_t> restart_backoff_millis;
  std::optional<int64_t> restart_backoff_millis_for_failure;
  std::optional<int64_t> restart_backoff_millis_for_scheduling_failure;
  int64_t restart_counter_reset_millis = kOff;
  std::vector<std::string> keys_in_use;  // Those with a value other than kOff, for advice.

  void Read(SpecReader& in);
};

struct TimeoutConfigSpec {
  std::optional<int64_t> driver_start_timeout_millis;
  std::optional<int64_t> driver_ready_timeout_millis;
  std::optional<int64_t> executor_start_timeout_millis;
  std::optional<int64_t> force_termination_grace_period_millis;
  AdvisedNumber termination_requeue_period_millis;

  void Read(SpecReader& in);
};

struct ExecutorCountsSpec {
  int64_t init_executors = 0;
  AdvisedNumber min_executors;
  AdvisedNumber max_executors;

  void Read(SpecReader& in);
};

struct TolerationsSpec {
  RestartConfigSpec restart_config;
  TimeoutConfigSpec application_timeout_config;
  ExecutorCountsSpec instance_config;
  std::optional<std::string> resource_retain_policy;
  AdvisedNumber resource_retain_duration_millis;
  int64_t ttl_after_stop_millis = kOff;

  void Read(SpecReader& in);
};

struct ApacheSpec : ApacheCommonSpec {
  SharedSpec shared;
  bool suspend = false;
  std::string main_class;
  std::string jars;
  std::optional<std::string> py_files;
  std::optional<std::string> spark_r_files;
  std::string files;
  std::vector<std::string> driver_args;
  std::string proxy_user;
  std::string deployment_mode;
  PodSettingsSpec driver_spec;
  PodSettingsSpec executor_spec;
  std::vector<ConfigMapSpec> config_map_specs;
  std::vector<ServiceIngressSpec> driver_service_ingress_list;
  std::vector<ServiceHttpRouteSpec> driver_http_route_list;
  std::vector<ServiceGrpcRouteSpec> driver_grpc_route_list;
  TolerationsSpec application_tolerations;

  void Read(SpecReader& in);
};

}  // namespace spark_operator::apis
