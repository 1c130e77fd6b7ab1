#include "operator/apis/kubeflow/driver/role_spec.h"

namespace spark_operator::apis::kubeflow {

void SecretKeySpec::Read(SpecReader& in) {
  in("name", name);
  in("key", key);
}

void SecretMountSpec::Read(SpecReader& in) {
  in("name", name);
  in("path", path);
  in("secretType", secret_type);
}

void ConfigMapMountSpec::Read(SpecReader& in) {
  in("name", name);
  in("path", path);
}

void RoleSpec::ReadCommon(SpecReader& in) {
  in("cores", cores);
  in("coreRequest", core_request);
  in("coreLimit", core_limit);
  in("memory", memory);
  in("memoryOverhead", memory_overhead);
  in("memoryLimit", memory_limit);
  in("gpu", gpu);
  in("image", image);
  in("javaOptions", java_options);
  in("serviceAccount", service_account);
  in("labels", labels);
  in("annotations", annotations);
  in("envVars", env_vars);
  in("envSecretKeyRefs", env_secret_key_refs);
  in("secrets", secrets);
  in("configMaps", config_maps);
  in("nodeSelector", node_selector);
  in("schedulerName", scheduler_name);
  in("priorityClassName", priority_class_name);
  in("hostNetwork", host_network);
  in("shareProcessNamespace", share_process_namespace);
  in("terminationGracePeriodSeconds", termination_grace_period_seconds);
  in("env", env);
  in("envFrom", env_from);
  in("volumeMounts", volume_mounts);
  in("ports", ports);
  in("lifecycle", lifecycle);
  in("securityContext", security_context);
  in("podSecurityContext", pod_security_context);
  in("initContainers", init_containers);
  in("sidecars", sidecars);
  in("affinity", affinity);
  in("tolerations", tolerations);
  in("hostAliases", host_aliases);
  in("dnsConfig", dns_config);
  in("template", pod_template);
}

void DriverSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("podName", pod_name);
  in("kubernetesMaster", kubernetes_master);
  in("serviceLabels", service_labels);
  in("serviceAnnotations", service_annotations);
}

void ExecutorSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("instances", instances);
  in("deleteOnTermination", delete_on_termination);
}

}  // namespace spark_operator::apis::kubeflow
