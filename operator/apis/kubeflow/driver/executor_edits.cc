// Kubeflow's webhook edits an executor after Spark has built it, and we edit the template before. Where Spark would
// undo an edit, a property brings it about, or a warning names the field.

#include <algorithm>

#include "operator/apis/kubeflow/driver/plan.h"

namespace spark_operator::apis::kubeflow {
namespace {

// With decommissioning, Spark replaces the whole lifecycle by a preStop hook that runs one script.
void KeepLifecycle(Plan& plan) {
  constexpr std::string_view kWhy = ": has no effect beside spark.decommission.enabled, since Spark replaces the hooks";
  const Json& lifecycle = plan.executor.spec.lifecycle;
  if (!lifecycle.is_object() || !plan.conf().Flag("spark.decommission.enabled", false).value_or(false)) return;
  for (const auto& [hook, handler] : lifecycle.get_ref<const Json::object_t&>()) {
    const std::string field = plan.executor.Field("lifecycle." + hook);
    const std::vector<std::string> command = TextList(At(handler, "exec", "command"));
    if (hook != "preStop") {
      plan.warnings.push_back(absl::StrCat(field, kWhy));
    } else if (command.size() == 1) {
      plan.conf().Set("spark.kubernetes.decommission.script", command[0], field);
    } else {
      plan.warnings.push_back(absl::StrCat(field, kWhy, "; make it a command of one word"));
    }
  }
}

void KeepGpu(Plan& plan) {
  const std::optional<GpuSpec>& gpu = plan.executor.spec.gpu;
  if (!gpu || gpu->quantity <= 0) return;
  const std::string amount = Lookup(spark::PodDevices(plan.conf(), "executor").value_or(StringMap()), gpu->name);
  if (!amount.empty() && amount != absl::StrCat(gpu->quantity)) {
    plan.warnings.push_back(absl::StrCat(plan.executor.Field("gpu.quantity"),
                                         ": has no effect, since spark.executor.resource.* asks for ", amount));
  }
}

// From 4.3 on, Spark sets allowPrivilegeEscalation from a property.
void KeepEscalation(Plan& plan) {
  const Role& role = plan.executor;
  if (spark::IsBefore(plan.spec.spark_version, 4, 3)) return;
  const Json& own = At(role.container, "securityContext", "allowPrivilegeEscalation");
  if (own.is_null() && !spark::NeedsPrivilegeEscalation(role.container)) return;
  plan.conf().Set(role.Key("securityContext.allowPrivilegeEscalation"), own == false ? "false" : "true");
}

void WarnOfLostPorts(Plan& plan) {
  constexpr std::string_view kWhy = " before Spark 3.4, which replaces the executors' ports";
  if (!spark::IsBefore(plan.spec.spark_version, 3, 4)) return;
  if (!plan.executor.spec.ports.empty())
    plan.warnings.push_back(absl::StrCat("spec.executor.ports: has no effect", kWhy));
  if (plan.spec.monitoring.prometheus && plan.spec.monitoring.expose_executor_metrics)
    plan.warnings.push_back(absl::StrCat("spec.monitoring.exposeExecutorMetrics: declares no port", kWhy));
}

// The fields that reach executors only through the template. Variables are judged one by one elsewhere.
void WarnOfUnreadTemplate(Plan& plan) {
  const KubeflowSpec& spec = plan.spec;
  const RoleSpec& own = spec.executor;
  const std::pair<const char*, bool> fields[] = {
      {"executor.affinity", !own.affinity.empty()},
      {"executor.configMaps", !own.config_maps.empty()},
      {"executor.dnsConfig", !own.dns_config.empty()},
      {"executor.envFrom", !own.env_from.empty()},
      {"executor.gpu", own.gpu.has_value()},
      {"executor.hostAliases", !own.host_aliases.empty()},
      {"executor.hostNetwork", own.host_network},
      {"executor.initContainers", !own.init_containers.empty()},
      {"executor.lifecycle", !own.lifecycle.empty()},
      {"executor.memoryLimit", !own.memory_limit.empty()},
      {"executor.nodeSelector", !own.node_selector.empty()},
      {"executor.podSecurityContext", !own.pod_security_context.empty()},
      {"executor.ports", !own.ports.empty()},
      {"executor.priorityClassName", !own.priority_class_name.empty()},
      {"executor.schedulerName", !own.scheduler_name.empty()},
      {"executor.securityContext", !own.security_context.empty()},
      {"executor.shareProcessNamespace", own.share_process_namespace},
      {"executor.sidecars", !own.sidecars.empty()},
      {"executor.terminationGracePeriodSeconds", own.termination_grace_period_seconds.has_value()},
      {"executor.tolerations", !own.tolerations.empty()},
      {"executor.volumeMounts",
       std::ranges::any_of(Items(own.volume_mounts),
                           [](const Json& mount) { return !Text(At(mount, "name")).starts_with("spark-local-dir-"); })},
      {"batchScheduler", !spec.batch_scheduler.empty()},
      {"hadoopConfigMap", !spec.hadoop_config_map.empty()},
      {"monitoring.exposeExecutorMetrics", spec.monitoring.prometheus && spec.monitoring.expose_executor_metrics},
      {"sparkConfigMap", !spec.spark_config_map.empty()},
  };
  for (const auto& [field, is_set] : fields) {
    if (is_set) plan.warnings.push_back(absl::StrCat("spec.", field, ": is not in executors' pods before Spark 3.0"));
  }
}

}  // namespace

absl::Status KeepExecutorEdits(Plan& plan) {
  if (spark::ReleaseOf(plan.spec.spark_version) == spark::Release::kBefore3) {
    WarnOfUnreadTemplate(plan);
    return absl::OkStatus();
  }
  KeepLifecycle(plan);
  KeepGpu(plan);
  KeepEscalation(plan);
  WarnOfLostPorts(plan);
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
