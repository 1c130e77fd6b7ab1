// spec.driver and spec.executor of a SparkApplication.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/apis/kubeflow/common_spec.h"

namespace spark_operator::apis::kubeflow {

struct SecretKeySpec {
  std::string name;
  std::string key;

  void Read(SpecReader& in);
};

struct SecretMountSpec {
  std::string name;
  std::string path;
  std::string secret_type;

  void Read(SpecReader& in);
};

struct ConfigMapMountSpec {
  std::string name;
  std::string path;

  void Read(SpecReader& in);
};

struct RoleSpec {
  std::optional<int64_t> cores;
  std::string core_request;
  std::string core_limit;
  std::string memory;
  std::string memory_overhead;
  std::string memory_limit;
  std::optional<GpuSpec> gpu;
  std::string image;
  std::string java_options;
  std::string service_account;
  StringMap labels;
  StringMap annotations;
  StringMap env_vars;
  std::map<std::string, SecretKeySpec, std::less<>> env_secret_key_refs;
  std::vector<SecretMountSpec> secrets;
  std::vector<ConfigMapMountSpec> config_maps;
  StringMap node_selector;
  std::string scheduler_name;
  std::string priority_class_name;
  bool host_network = false;
  bool share_process_namespace = false;
  std::optional<int64_t> termination_grace_period_seconds;

  // Kubernetes' own types.
  Json env;
  Json env_from;
  Json volume_mounts;
  Json ports;
  Json lifecycle;
  Json security_context;
  Json pod_security_context;
  Json init_containers;
  Json sidecars;
  Json affinity;
  Json tolerations;
  Json host_aliases;
  Json dns_config;
  Json pod_template;

  void ReadCommon(SpecReader& in);
};

struct DriverSpec : RoleSpec {
  std::string pod_name;
  std::string kubernetes_master;
  StringMap service_labels;
  StringMap service_annotations;

  void Read(SpecReader& in);
};

struct ExecutorSpec : RoleSpec {
  std::optional<int64_t> instances;
  std::optional<bool> delete_on_termination;

  void Read(SpecReader& in);
};

}  // namespace spark_operator::apis::kubeflow
