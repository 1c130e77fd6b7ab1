#include "operator/pods/pod_reader.h"

#include <nlohmann/json.hpp>

#include "observers/diagnosis.h"
#include "observers/driver_running.h"
#include "operator/pods/annotations.h"
#include "operator/pods/termination_message.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator::pods {
namespace {

using observers::Cause;
using observers::Container;
using observers::Pod;

Cause CauseOf(const Json& json) {
  return {observers::Reason::Named(Text(At(json, "reason"))), Text(At(json, "message"))};
}

std::string SparkContainerName(const Json& object) {
  const Json& containers = At(object, "spec", "containers");
  const std::string& marked = Text(At(object, "metadata", "annotations", kContainerAnnotation));
  if (!FindItem(containers, "name", marked).is_null()) return marked;
  std::string name;
  for (const Json& container : Items(containers)) {
    name = Text(At(container, "name"));
    const auto has = [&](const char* variable) { return !FindItem(At(container, "env"), "name", variable).is_null(); };
    if (has("SPARK_DRIVER_BIND_ADDRESS") || has("SPARK_EXECUTOR_ID")) break;
  }
  return name;
}

Container ReadContainer(const Json& spec, Container::Role role, const Json& statuses) {
  const std::string& name = Text(At(spec, "name"));
  const Json& status = FindItem(statuses, "name", name);
  Container container{.name = name,
                      .role = role,
                      .ready = IsTrue(At(status, "ready")),
                      .restarts = static_cast<int>(Integer(At(status, "restartCount")).value_or(0)),
                      .memory_limit = Text(At(spec, "resources", "limits", "memory"))};
  if (const Json& waiting = At(status, "state", "waiting"); !waiting.is_null()) container.waiting = CauseOf(waiting);
  if (const Json& ended = At(status, "state", "terminated"); !ended.is_null()) {
    container.exit = {.code = static_cast<int>(Integer(At(ended, "exitCode")).value_or(-1)),
                      .cause = CauseOf(ended),
                      .at = Timestamp(At(ended, "finishedAt"))};
  }
  return container;
}

std::vector<Container> ReadContainers(const Json& object) {
  using enum Container::Role;
  std::vector<Container> containers;
  for (const Json& spec : Items(At(object, "spec", "initContainers"))) {
    containers.push_back(ReadContainer(spec, At(spec, "restartPolicy") == "Always" ? kSidecar : kInit,
                                       At(object, "status", "initContainerStatuses")));
  }
  const std::string spark = SparkContainerName(object);
  for (const Json& spec : Items(At(object, "spec", "containers"))) {
    const std::string& name = Text(At(spec, "name"));
    containers.push_back(
        ReadContainer(spec, name == spark ? kSpark : kSidecar, At(object, "status", "containerStatuses")));
  }
  return containers;
}

// The measurement comes out first, so that redaction cannot change it.
void ReadTerminationMessages(const Json& object, Pod& pod) {
  for (Container& container : pod.containers) {
    if (!container.exit) continue;
    std::string& message = container.exit->cause.message;
    if (container.role == Container::Role::kSpark) {
      if (const auto measurement = TakeMeasurement(message, CountContainers(object)))
        pod.measurement = std::make_shared<const observers::Measurement>(*measurement);
    }
    message = RedactOutput(message);
  }
}

bool WasStoppedByItsDeletion(const kube::ObjectMeta& meta, const Json& status, const Pod& pod) {
  if (!pod.terminal() || meta.deletion_grace != absl::ZeroDuration()) return false;
  // Deletion raises the generation, and the kubelet reports a pod's only while it still has work on it.
  if (const auto observed = Integer(At(status, "observedGeneration"))) {
    return meta.generation > 1 && *observed == meta.generation;
  }
  // Kubelets before 1.34 report none, which leaves the exit code as the only trace.
  return std::ranges::any_of(pod.containers, [](const Container& container) {
    return container.role != Container::Role::kSidecar && container.exit && observers::DiedOfSigterm(*container.exit);
  });
}

// Once the kubelet has stopped a deleted pod it deletes it again, which moves deletionTimestamp to that
// moment. So the beginning is carried over from the earlier view or, if we saw none, bounded from below.
absl::Time DeletionBegan(const kube::ObjectMeta& meta, const Json& status, const Pod& pod, const Pod* before) {
  const absl::Time stamped = *meta.deletion_time - meta.deletion_grace;
  if (before != nullptr && before->deletion) return std::min(stamped, before->deletion->began);
  const bool seen_finished = before != nullptr && before->spark() != nullptr && before->spark()->exit;
  if (seen_finished || !WasStoppedByItsDeletion(meta, status, pod)) return stamped;
  return stamped - pod.termination_grace - absl::Seconds(10);
}

std::optional<absl::Time> MarkedNotReady(const Json& object, const Pod& pod) {
  if (pod.ready || pod.phase != Pod::Phase::kRunning || !At(object, "spec", "readinessGates").empty())
    return std::nullopt;
  const bool containers_are_ready = std::ranges::all_of(
      pod.containers, [](const Container& each) { return each.ready || each.role == Container::Role::kInit; });
  const Json& ready = FindItem(At(object, "status", "conditions"), "type", "Ready");
  return containers_are_ready ? Timestamp(At(ready, "lastTransitionTime")) : std::nullopt;
}

}  // namespace

JsonFields UnreadPodFields() {
  const JsonFields container = {{"args"},
                                {"command"},
                                {"env", {{"value"}, {"valueFrom"}}},
                                {"image"},
                                {"imagePullPolicy"},
                                {"ports"},
                                {"securityContext"},
                                {"terminationMessagePath"},
                                {"terminationMessagePolicy"},
                                {"volumeMounts"}};
  return {{"metadata", {{"managedFields"}}},
          {"spec",
           {{"affinity"},
            {"containers", container},
            {"dnsPolicy"},
            {"enableServiceLinks"},
            {"initContainers", container},
            {"preemptionPolicy"},
            {"priority"},
            {"schedulerName"},
            {"securityContext"},
            {"serviceAccount"},
            {"serviceAccountName"},
            {"tolerations"},
            {"volumes"}}}};
}

Pod ReadPod(const kube::ObjectMeta& meta, const Json& object, const Pod* before) {
  using enum Pod::Phase;
  const Json& status = At(object, "status");
  const Json& conditions = At(status, "conditions");
  const std::string& phase = Text(At(status, "phase"));
  Pod pod{.name = meta.name,
          .phase = phase == "Running"     ? kRunning
                   : phase == "Succeeded" ? kSucceeded
                   : phase == "Failed"    ? kFailed
                   : phase == "Unknown"   ? kUnknown
                                          : kPending,
          .cause = CauseOf(status),
          .ready = At(FindItem(conditions, "type", "Ready"), "status") == "True",
          .containers = ReadContainers(object),
          .termination_grace = absl::Seconds(Integer(At(object, "spec", "terminationGracePeriodSeconds")).value_or(30)),
          .node = Text(At(object, "spec", "nodeName")),
          .has_sandbox = At(FindItem(conditions, "type", "PodReadyToStartContainers"), "status") == "True",
          .exception = RedactOutput(
              observers::SummariseStackTrace(Text(At(object, "metadata", "annotations", "spark.exit-exception"))))};
  ReadTerminationMessages(object, pod);
  const Json& scheduled = FindItem(conditions, "type", "PodScheduled");
  if (At(scheduled, "status") == "False") pod.unscheduled = CauseOf(scheduled);
  if (At(scheduled, "status") == "True") pod.scheduled_at = Timestamp(At(scheduled, "lastTransitionTime"));
  if (const Json& target = FindItem(conditions, "type", "DisruptionTarget"); At(target, "status") == "True") {
    pod.disruption = {CauseOf(target), Timestamp(At(target, "lastTransitionTime"))};
  }
  pod.marked_not_ready = MarkedNotReady(object, pod);
  if (meta.deletion_time)
    pod.deletion = {DeletionBegan(meta, status, pod, before), meta.deletion_grace == absl::ZeroDuration(),
                    *meta.deletion_time};
  return pod;
}

}  // namespace spark_operator::pods
