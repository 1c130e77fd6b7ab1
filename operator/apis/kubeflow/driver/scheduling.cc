// The pods' scheduler, and what a batch scheduler or a quota is to make room for.

#include <algorithm>

#include "absl/strings/str_join.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kueue.h"
#include "operator/base/names.h"
#include "operator/spark/demand.h"

namespace spark_operator::apis::kubeflow {
namespace {

using spark::Amounts;
using spark::JobDemand;
using spark::RoleDemand;

// Pod groups go into the pods' properties, so the pods are measured before Spark's builder has made them.
absl::StatusOr<RoleDemand> DemandOf(const Role& role, const spark::Submission& submission) {
  const spark::Conf& conf = submission.conf;
  ASSIGN_OR_RETURN(const int64_t executors, spark::InitialExecutors(conf));
  Json pod = role.WholePod();
  Json& container = pod["containers"][0];
  RETURN_IF_ERROR(spark::SizeContainer(conf, role.name, submission.language, spark::ReleaseOf(submission.spark_version),
                                       container));
  if (!role.memory_limit.empty()) container["resources"]["limits"]["memory"] = role.memory_limit;
  return spark::DemandOfPods(pod, role.is_driver() ? 1 : executors);
}

Json Quantities(const Amounts& amounts) {
  Json quantities = Json::object();
  for (const auto& [name, amount] : amounts) quantities[name] = spark::FormatAmount(name, amount);
  return quantities;
}

Json& AddPodGroup(const std::string& name, std::string_view api_version, const JobDemand& demand, Plan& plan) {
  Json& spec = plan.AddObject("PodGroup", name, api_version)["spec"];
  spec["minMember"] = 1;  // Executors exist only once the driver runs.
  spec["minResources"] = Quantities(demand.Requests());
  return spec;
}

void UseVolcano(const JobDemand& demand, Plan& plan) {
  const BatchSchedulerSpec& options = plan.spec.batch_scheduler_options;
  const std::string name = AsObjectName("spark-" + plan.who.name, "-pg");
  Json& spec = AddPodGroup(name, "scheduling.volcano.sh/v1beta1", demand, plan);
  if (!options.resources.empty()) spec["minResources"] = options.resources;
  spec.update(spark::Fields({{"queue", options.queue}, {"priorityClassName", options.priority_class_name}}));
  for (const Role* role : plan.roles()) plan.conf().Set(role->Key("annotation.scheduling.k8s.io/group-name"), name);
}

void UseSchedulerPlugins(const JobDemand& demand, Plan& plan) {
  const std::string usual = plan.who.name + "-pg";
  const std::string name = IsLabelValue(usual) ? usual : AsServiceName(plan.who.name, "-pg");
  AddPodGroup(name, "scheduling.x-k8s.io/v1alpha1", demand, plan);
  for (const Role* role : plan.roles()) plan.conf().Set(role->Key("label.scheduling.x-k8s.io/pod-group"), name);
}

// YuniKorn's placeholders must be able to stand where the real pods will.
Json TaskGroup(const Role& role, const RoleDemand& demand, const spark::Conf& conf) {
  Json group = {{"name", "spark-" + role.name}, {"minMember", demand.count}};
  group["minResource"] = Quantities(demand.requests);
  for (const char* key : {"nodeSelector", "tolerations", "affinity", "topologySpreadConstraints"}) {
    if (!At(role.pod, key).empty()) group[key] = At(role.pod, key);
  }
  for (const std::string& prefix : {std::string("spark.kubernetes.node.selector."), role.Key("node.selector.")}) {
    for (const auto& [key, value] : conf.Under(prefix)) group["nodeSelector"][key] = value;
  }
  if (!role.spec.labels.empty()) group["labels"] = role.spec.labels;
  return group;
}

void UseYunikorn(const JobDemand& demand, Plan& plan) {
  spark::Conf& conf = plan.conf();
  const std::string& queue = plan.spec.batch_scheduler_options.queue;
  Json groups;
  for (const Role* role : plan.roles()) {
    const RoleDemand& own = role->is_driver() ? demand.driver : demand.executors;
    if (own.count > 0) groups.push_back(TaskGroup(*role, own, conf));
    conf.Set(role->Key("annotation.yunikorn.apache.org/task-group-name"), "spark-" + role->name);
    if (!queue.empty()) conf.Set(role->Key("label.queue"), queue, "spec.batchSchedulerOptions.queue");
  }
  conf.Set(plan.driver.Key("annotation.yunikorn.apache.org/task-groups"), Dump(groups));
}

}  // namespace

std::string BatchSchedulerOf(const KubeflowSpec& spec, const Options& options) {
  const std::string& own = spec.batch_scheduler;
  return own.empty() && options.batch_scheduling ? options.default_scheduler : own;
}

absl::Status Schedule(Plan& plan) {
  const std::string batch = BatchSchedulerOf(plan.spec, plan.options);
  JobDemand demand;
  for (Role* role : plan.roles()) {
    ASSIGN_OR_RETURN((role->is_driver() ? demand.driver : demand.executors), DemandOf(*role, plan.submission));
    const std::string& own = role->spec.scheduler_name;
    const std::string& name = own.empty() || !plan.spec.batch_scheduler.empty() ? batch : own;
    if (name.empty()) continue;
    role->pod["schedulerName"] = name;
    plan.conf().Set(role->Key("scheduler.name"), name);
  }
  if (plan.options.enforces_quota) plan.must_fit = demand.QuotaUsage();
  if (batch.empty()) return absl::OkStatus();
  if (!plan.options.batch_scheduling) {
    plan.warnings.emplace_back(
        "spec.batchScheduler: only names the pods' scheduler, unless the operator runs with --enable-batch-scheduler");
  } else if (batch == kVolcano) {
    UseVolcano(demand, plan);
  } else if (batch == kYunikorn) {
    UseYunikorn(demand, plan);
  } else if (std::ranges::contains(plan.options.kube_schedulers, batch)) {
    UseSchedulerPlugins(demand, plan);
  } else {
    return Invalid("spec.batchScheduler: \"", batch, "\" is not volcano, yunikorn or one of --kube-scheduler-names");
  }
  return absl::OkStatus();
}

// Kueue reads these fields alone. A default in the CRD cannot stand in for them, since it would override sparkConf.
absl::Status CheckKueueSizes(Plan& plan) {
  const std::optional<int64_t> instances = plan.spec.executor.instances;
  if (Lookup(plan.who.labels, kKueueQueueLabel).empty()) {
    if (instances == 0) plan.warnings.emplace_back("spec.executor.instances: 0 counts as not set");
    return absl::OkStatus();
  }
  std::vector<std::string> unset;
  for (const Role* role : plan.roles()) {
    // Kueue takes a limit for a request that is missing.
    if (role->spec.core_request.empty() && role->spec.core_limit.empty()) unset.push_back(role->Field("coreRequest"));
    if (role->spec.memory.empty() && role->spec.memory_limit.empty()) unset.push_back(role->Field("memory"));
  }
  if (instances.value_or(0) == 0) unset.push_back(plan.executor.Field("instances"));
  if (!unset.empty()) {
    plan.warnings.push_back(
        absl::StrCat("metadata.labels[", kKueueQueueLabel,
                     "]: Kueue reserves no quota for what is not set: ", absl::StrJoin(unset, ", ")));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
