#include "operator/controllers/application/pod_view.h"

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "operator/controllers/application/executor_trouble.h"
#include "operator/controllers/application/executors.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"
#include "steps/application/release.h"

namespace spark_operator::controllers {
namespace {

std::unique_ptr<DriverView> ReadDriver(const apis::ApiNames& names, const kube::ObjectMeta& meta, const Json& object,
                                       const Json& owner, const PodView* previous) {
  const Json& labels = At(object, "metadata", "labels");
  const Json& annotations = At(object, "metadata", "annotations");
  const bool known = previous != nullptr && previous->meta.uid == meta.uid && previous->driver;
  auto driver = std::make_unique<DriverView>();
  driver->observed = {.pod = ReadPod(meta, object, known ? &previous->driver->observed.pod : nullptr),
                      .status = Dump(At(object, "status")),
                      .has_finalizer = meta.HasFinalizer(kOutcomeFinalizer),
                      .told_to_stop = At(object, "spec", "activeDeadlineSeconds") == 1,
                      .spec = Text(At(annotations, apis::kSpecAnnotation))};
  if (names.owns_executors) {
    driver->facts = {meta.name, Text(At(labels, names.run_label)), Text(At(labels, "spark-app-selector")),
                     Text(At(annotations, apis::kUiAnnotation)), Text(At(annotations, kUiAddressAnnotation))};
  }
  driver->application_key =
      kube::Key(meta.ns, Text(owner.is_null() ? At(labels, names.application_label) : At(owner, "name")));
  driver->application_uid = Text(At(owner, "uid"));
  if (int64_t attempt = 0; absl::SimpleAtoi(Text(At(annotations, kAttemptAnnotation)), &attempt))
    driver->attempt = attempt;
  driver->companions = Text(At(annotations, kCompanionsAnnotation));
  driver->demand = ParseDemand(Text(At(annotations, kDemandAnnotation)));
  driver->watched = Text(At(labels, names.operator_label.first)) == names.operator_label.second;
  return driver;
}

std::string DriversOfApplication(std::string_view application_key) { return absl::StrCat("a:", application_key); }

}  // namespace

std::string DriversOfRun(std::string_view run) { return absl::StrCat("d:", run); }
std::string ReadyExecutorsOfRun(std::string_view run) { return absl::StrCat("e:", run); }

std::vector<PodPtr> DriversOf(const kube::Cache& pods, std::string_view application_key) {
  std::vector<PodPtr> drivers;
  for (const kube::ObjectPtr& pod : pods.Find(DriversOfApplication(application_key))) {
    drivers.push_back(std::static_pointer_cast<const PodView>(pod));
  }
  return drivers;
}

AttemptDrivers SortDrivers(const std::vector<PodPtr>& drivers, std::string_view application_uid,
                           const steps::Status& status) {
  const auto is_marked_current = [&](const PodPtr& pod) {
    // A later attempt's pod means that status was put back, and launching beside it would run the job twice.
    return pod->driver->application_uid == application_uid && pod->driver->attempt >= status.attempt.id;
  };
  // Another operator's driver names no attempt. One that is going is the last attempt's if this one has
  // yet to launch, or has a driver of ours.
  const bool expects_none = std::ranges::any_of(drivers, is_marked_current) ||
                            (!status.history.empty() && status.current().state == steps::State::kScheduledToRestart);
  AttemptDrivers sorted;
  for (const PodPtr& pod : drivers) {
    if (pod->driver->application_uid != application_uid) continue;
    if (is_marked_current(pod) || (!pod->driver->attempt && !(expects_none && pod->meta.deletion_time))) {
      if (!sorted.current || !pod->meta.deletion_time) sorted.current = pod;
    } else if (!steps::IsDoneWith(pod->driver->observed)) {
      sorted.stray = pod;
    }
  }
  return sorted;
}

kube::ObjectPtr DecodePod(const apis::ApiNames& names, const Json& object, const kube::Object* previous) {
  const Json& metadata = At(object, "metadata");
  const Json& labels = At(metadata, "labels");
  auto view = std::make_shared<PodView>();
  view->meta = kube::ReadMeta(object);
  view->run = absl::StrCat(view->meta.ns, "/", Text(At(labels, names.application_label)), "/",
                           Text(At(labels, names.run_label)));
  const Json& application = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  // Labels can bring the other API's drivers into view.
  const bool is_orphan =
      view->meta.HasFinalizer(kOutcomeFinalizer) && kube::OwnerOfKind(metadata, "", names.kind).is_null();
  if (At(labels, "spark-role") == "executor") {
    view->owning_pod_uid = Text(At(kube::OwnerOfKind(metadata, "v1", "Pod"), "uid"));
    view->ready = !view->meta.deletion_time && At(object, "status", "phase") == "Running" && IsReady(object);
    if (view->ready) view->index_keys = {ReadyExecutorsOfRun(view->run)};
    if (names.owns_executors && labels.contains(names.application_label)) {
      view->executor = ReadExecutor(names, view->meta, object, static_cast<const PodView*>(previous));
      view->index_keys.push_back(ExecutorsOfApplication(view->executor->application_key));
    }
    view->failure = ReadFailure(view->meta, object, static_cast<const PodView*>(previous));
    view->stuck = ReadObstacle(view->meta, object);
    if (view->failure || view->stuck) view->index_keys.push_back(TroubledExecutorsOfRun(view->run));
  } else if (!application.is_null() || is_orphan) {
    view->driver = ReadDriver(names, view->meta, object, application, static_cast<const PodView*>(previous));
    view->index_keys = {DriversOfApplication(view->driver->application_key), DriversOfRun(view->run)};
  }
  return view;
}

}  // namespace spark_operator::controllers
