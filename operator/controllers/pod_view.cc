#include "operator/controllers/pod_view.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "operator/controllers/marks.h"

namespace spark_operator::controllers {
namespace {

using observers::Cause;
using observers::Container;
using observers::Pod;

const Json& Find(const Json& list, std::string_view field, std::string_view value) {
  for (const Json& item : Items(list)) {
    if (Text(At(item, field)) == value) return item;
  }
  return At(list, "");
}

Cause CauseOf(const Json& json) { return {Text(At(json, "reason")), Text(At(json, "message"))}; }

std::string SparkContainerName(const Json& object) {
  const Json& containers = At(object, "spec", "containers");
  const std::string& marked = Text(At(object, "metadata", "annotations", kContainerAnnotation));
  if (!Find(containers, "name", marked).is_null()) return marked;
  std::string name;
  for (const Json& container : Items(containers)) {
    name = Text(At(container, "name"));
    if (!Find(At(container, "env"), "name", "SPARK_DRIVER_BIND_ADDRESS").is_null()) break;
  }
  return name;
}

Container ReadContainer(const std::string& name, Container::Role role, const Json& statuses) {
  const Json& status = Find(statuses, "name", name);
  Container container{.name = name,
                      .role = role,
                      .ready = IsTrue(At(status, "ready")),
                      .restarts = static_cast<int>(Integer(At(status, "restartCount")).value_or(0))};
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
    containers.push_back(ReadContainer(Text(At(spec, "name")), At(spec, "restartPolicy") == "Always" ? kSidecar : kInit,
                                       At(object, "status", "initContainerStatuses")));
  }
  const std::string spark = SparkContainerName(object);
  for (const Json& spec : Items(At(object, "spec", "containers"))) {
    const std::string& name = Text(At(spec, "name"));
    containers.push_back(
        ReadContainer(name, name == spark ? kSpark : kSidecar, At(object, "status", "containerStatuses")));
  }
  return containers;
}

// Once the kubelet has stopped a deleted pod it deletes it again, which moves deletionTimestamp to that
// moment. So the beginning is carried over from the earlier view or, if we saw none, bounded from below.
absl::Time DeletionBegan(const kube::ObjectMeta& meta, const Json& status, const Pod& pod, const Pod* before) {
  const absl::Time stamped = *meta.deletion_time - meta.deletion_grace;
  if (before != nullptr && before->deletion) return std::min(stamped, before->deletion->began);
  const bool seen_finished = before != nullptr && before->spark() != nullptr && before->spark()->exit;
  // Deletion raises the generation, and the kubelet reports a pod's only while it still has work on it.
  const bool stopped_by_deletion = pod.terminal() && meta.deletion_grace == absl::ZeroDuration() &&
                                   meta.generation > 1 && Integer(At(status, "observedGeneration")) == meta.generation;
  return stopped_by_deletion && !seen_finished ? stamped - pod.termination_grace - absl::Seconds(10) : stamped;
}

Pod ReadPod(const kube::ObjectMeta& meta, const Json& object, const Pod* before) {
  using enum Pod::Phase;
  const Json& status = At(object, "status");
  const Json& conditions = At(status, "conditions");
  const std::string& phase = Text(At(status, "phase"));
  Pod pod{
      .name = meta.name,
      .phase = phase == "Running"     ? kRunning
               : phase == "Succeeded" ? kSucceeded
               : phase == "Failed"    ? kFailed
                                      : kPending,
      .cause = CauseOf(status),
      .ready = At(Find(conditions, "type", "Ready"), "status") == "True",
      .containers = ReadContainers(object),
      .termination_grace = absl::Seconds(Integer(At(object, "spec", "terminationGracePeriodSeconds")).value_or(30))};
  if (const Json& scheduled = Find(conditions, "type", "PodScheduled"); At(scheduled, "status") == "False") {
    pod.unscheduled = CauseOf(scheduled);
  }
  if (const Json& target = Find(conditions, "type", "DisruptionTarget"); At(target, "status") == "True") {
    pod.disruption = {CauseOf(target), Timestamp(At(target, "lastTransitionTime"))};
  }
  if (meta.deletion_time)
    pod.deletion = {DeletionBegan(meta, status, pod, before), meta.deletion_grace == absl::ZeroDuration()};
  return pod;
}

// Only the last counts: a template may bring owners of its own, and ours comes after them.
const Json& OwnerOfKind(const Json& metadata, std::string_view api_version, std::string_view kind) {
  const std::string_view group = api_version.substr(0, api_version.find('/'));
  const Json* found = &At(metadata, "");
  for (const Json& owner : Items(At(metadata, "ownerReferences"))) {
    if (Text(At(owner, "kind")) == kind && Text(At(owner, "apiVersion")).starts_with(group)) found = &owner;
  }
  return *found;
}

std::unique_ptr<DriverView> ReadDriver(const apis::ApiNames& names, const kube::ObjectMeta& meta, const Json& object,
                                       const Json& owner, const PodView* previous) {
  const Json& labels = At(object, "metadata", "labels");
  const Json& annotations = At(object, "metadata", "annotations");
  const bool known = previous != nullptr && previous->meta.uid == meta.uid && previous->driver;
  auto driver = std::make_unique<DriverView>();
  driver->observed = {.pod = ReadPod(meta, object, known ? &previous->driver->observed.pod : nullptr),
                      .status = Dump(At(object, "status")),
                      .has_finalizer = meta.HasFinalizer(kOutcomeFinalizer),
                      .told_to_stop = At(object, "spec", "activeDeadlineSeconds") == 1};
  driver->application_key =
      kube::Key(meta.ns, Text(owner.is_null() ? At(labels, names.application_label) : At(owner, "name")));
  driver->application_uid = Text(At(owner, "uid"));
  if (int64_t attempt = 0; absl::SimpleAtoi(Text(At(annotations, kAttemptAnnotation)), &attempt))
    driver->attempt = attempt;
  driver->companions = Text(At(annotations, kCompanionsAnnotation));
  driver->watched = Text(At(labels, names.operator_label.first)) == names.operator_label.second;
  return driver;
}

}  // namespace

std::string DriversOfApplication(std::string_view application_key) { return absl::StrCat("a:", application_key); }
std::string DriversOfRun(std::string_view run) { return absl::StrCat("d:", run); }
std::string ReadyExecutorsOfRun(std::string_view run) { return absl::StrCat("e:", run); }

kube::ObjectPtr DecodePod(const apis::ApiNames& names, const Json& object, const kube::Object* previous) {
  const Json& metadata = At(object, "metadata");
  const Json& labels = At(metadata, "labels");
  auto view = std::make_shared<PodView>();
  view->meta = kube::ReadMeta(object);
  view->run = absl::StrCat(view->meta.ns, "/", Text(At(labels, names.application_label)), "/",
                           Text(At(labels, "spark-app-selector")));
  const Json& application = OwnerOfKind(metadata, names.api_version, names.kind);
  if (At(labels, "spark-role") == "executor") {
    view->owning_pod_uid = Text(At(OwnerOfKind(metadata, "v1", "Pod"), "uid"));
    view->ready = !view->meta.deletion_time && At(object, "status", "phase") == "Running" &&
                  At(Find(At(object, "status", "conditions"), "type", "Ready"), "status") == "True";
    if (view->ready) view->index_keys = {ReadyExecutorsOfRun(view->run)};
  } else if (!application.is_null() || view->meta.HasFinalizer(kOutcomeFinalizer)) {
    view->driver = ReadDriver(names, view->meta, object, application, static_cast<const PodView*>(previous));
    view->index_keys = {DriversOfApplication(view->driver->application_key), DriversOfRun(view->run)};
  }
  return view;
}

}  // namespace spark_operator::controllers
