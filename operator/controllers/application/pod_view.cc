#include "operator/controllers/application/pod_view.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "operator/apis/finalizer.h"
#include "operator/apis/restore.h"
#include "operator/apis/sizing.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"
#include "operator/pods/annotations.h"
#include "operator/pods/demand.h"
#include "operator/pods/lifetime.h"
#include "operator/pods/pod_reader.h"
#include "operator/pods/termination_message.h"

namespace spark_operator::controllers {
namespace {

// The prefixes of the index keys.
constexpr std::string_view kDriversByApplication = "a:";
constexpr std::string_view kExecutorsByApplication = "x:";
constexpr std::string_view kDriversByRun = "d:";
constexpr std::string_view kExecutorsByRun = "e:";
constexpr std::string_view kExecutorsByLabel = "l:";
constexpr std::string_view kRestoredByLabel = "r:";

// The most that Kubeflow's submissionID can hold.
constexpr int64_t kMaxAttempt = 0xFFFFFFF;

std::string ApplicationKey(const apis::ApiNames& names, const kube::ObjectMeta& meta, const Json& object,
                           const Json& owner) {
  return kube::Key(
      meta.ns, Text(owner.is_null() ? At(object, "metadata", "labels", names.application_label) : At(owner, "name")));
}

int64_t NumberIn(const Json& annotation) {
  int64_t number = 0;
  return absl::SimpleAtoi(Text(annotation), &number) ? number : 0;
}

DriverView ReadDriver(const apis::ApiNames& names, const kube::ObjectMeta& meta, const Json& object, const Json& owner,
                      const DriverView* earlier) {
  const Json& labels = At(object, "metadata", "labels");
  const Json& annotations = At(object, "metadata", "annotations");
  DriverView driver = {
      .observed = {.pod = pods::ReadPod(meta, object, earlier != nullptr ? &earlier->observed.pod : nullptr),
                   .status = names.stores_driver_status ? pods::DumpStatusWithoutMeasurement(object) : "",
                   .has_finalizer = meta.HasFinalizer(apis::kOutcomeFinalizer),
                   .told_to_stop = At(object, "spec", "activeDeadlineSeconds") == 1,
                   .spec_digest = Text(At(annotations, apis::kSpecAnnotation)),
                   .uid = meta.uid,
                   .demand = pods::ParseDemand(Text(At(annotations, pods::kDemandAnnotation)))},
      .application_key = ApplicationKey(names, meta, object, owner),
      .companions = Text(At(annotations, pods::kCompanionsAnnotation)),
      .wanted_executors = NumberIn(At(annotations, pods::kExecutorsAnnotation)),
      .generation = NumberIn(At(annotations, pods::kGenerationAnnotation)),
      .launched_spec = Text(At(annotations, pods::kLaunchedSpecAnnotation)),
      .policies_note = Text(At(annotations, pods::kPoliciesAnnotation)),
      .facts = {meta.name, Text(At(labels, names.run_label)), Text(At(labels, "spark-app-selector")),
                Text(At(annotations, apis::kUiAnnotation)), Text(At(annotations, pods::kUiAddressAnnotation))},
      .watched = Text(At(labels, names.operator_label.first)) == names.operator_label.second};
  if (int64_t attempt = 0; absl::SimpleAtoi(Text(At(annotations, pods::kAttemptAnnotation)), &attempt))
    driver.attempt = driver.observed.attempt = attempt < kMaxAttempt ? attempt : 0;
  if (std::optional<steps::Sizing> sizing = apis::SizingOfDriver(object))
    driver.observed.sizing = std::make_shared<steps::Sizing>(*std::move(sizing));
  driver.observed.is_foreign = !driver.attempt;
  return driver;
}

// Spark's id for the executor, or else a number derived from the pod's uid.
int64_t ExecutorId(const kube::ObjectMeta& meta, const Json& object) {
  int32_t id = 0;
  if (absl::SimpleAtoi(Text(At(object, "metadata", "labels", "spark-exec-id")), &id) && id >= 0) return id;
  return absl::SimpleHexAtoi(HexSha256(meta.uid).substr(0, 7), &id) ? id : 0;
}

std::string WantedMemoryLimit(const Json& object) {
  const std::string& limit = Text(At(object, "metadata", "annotations", apis::kMemoryLimitAnnotation));
  if (limit.empty()) return "";
  const bool is_lower = std::ranges::any_of(Items(At(object, "spec", "containers")), [&](const Json& container) {
    return IsSparksExecutor(container) &&
           ParseQuantity(Text(At(container, "resources", "limits", "memory"))) < ParseQuantity(limit);
  });
  return is_lower ? limit : "";
}

ExecutorView ReadExecutor(const apis::ApiNames& names, const kube::ObjectMeta& meta, const Json& object,
                          const Json& owner, const ExecutorView* earlier) {
  ExecutorView view = {.id = earlier != nullptr ? earlier->id : ExecutorId(meta, object),
                       .driver_uid = Text(At(kube::OwnerOfKind(At(object, "metadata"), "v1", "Pod"), "uid"))};
  if (names.executor_owner == apis::ExecutorOwner::kApplication &&
      At(object, "metadata", "labels").contains(names.application_label)) {
    view.application_key = ApplicationKey(names, meta, object, owner);
  }
  const std::string& phase = Text(At(object, "status", "phase"));
  view.takes_up_room = phase != "Succeeded" && phase != "Failed";
  if (std::optional<pods::Gate> gate = pods::ReadGate(object))
    view.gate = std::make_shared<pods::Gate>(*std::move(gate));
  // An ending that was seen stands, although a pod that Spark has deleted since would be judged otherwise.
  if (earlier != nullptr && observers::HasEnded(earlier->state)) {
    view.state = earlier->state;
    view.failure = earlier->failure;
    return view;
  }
  const observers::ExecutorVerdict verdict = observers::JudgeExecutor(pods::ReadPod(meta, object, nullptr));
  view.state = verdict.state;
  view.ready = verdict.ready;
  if (const auto& failure = verdict.failure) {
    view.failure = std::make_shared<ExecutorView::Failure>(
        steps::FailedExecutor{view.id, steps::Shortened(failure->cause), failure->at, meta.name, failure->container},
        failure->summary);
  }
  if (verdict.obstacle && !view.gate) {
    view.stuck = std::make_shared<steps::StuckExecutor>(
        steps::Shortened(*verdict.obstacle),
        Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::UnixEpoch()));
  }
  if (!view.application_key.empty() && observers::IsLive(view.state) && !meta.deletion_time)
    view.wanted_memory_limit = WantedMemoryLimit(object);
  return view;
}

}  // namespace

PodPtr DecodePod(const apis::ApiNames& names, const Json& object, const PodView* previous, absl::Time now) {
  const Json& metadata = At(object, "metadata");
  const Json& labels = At(metadata, "labels");
  const Json& owner = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  auto view = std::make_shared<PodView>();
  view->meta = kube::ReadMeta(object);
  view->owner_uid = Text(At(owner, "uid"));
  view->run = absl::StrCat(view->meta.ns, "/", Text(At(labels, names.application_label)), "/",
                           Text(At(labels, names.run_label)));
  const bool is_same_pod = previous != nullptr && previous->meta.uid == view->meta.uid;
  view->created =
      is_same_pod ? previous->created : Timestamp(At(metadata, "creationTimestamp")).value_or(absl::UnixEpoch());
  view->requests = is_same_pod ? previous->requests : pods::RequestsOfPod(object);
  view->lifetime = pods::ReadLifetime(view->meta, object, is_same_pod ? &previous->lifetime : nullptr, now);
  const std::string& role = Text(At(labels, "spark-role"));
  view->was_restored = apis::WasRestored(metadata);
  view->may_be_adopted = view->was_restored && At(metadata, "ownerReferences").empty() &&
                         labels.contains(names.application_label) && (role == "driver" || role == "executor");
  // Any owner of the kind counts here, because labels can bring another API's drivers into this cache.
  const bool is_orphan =
      view->meta.HasFinalizer(apis::kOutcomeFinalizer) && kube::OwnerOfKind(metadata, "", names.kind).is_null();
  if (role == "executor") {
    view->executor = std::make_unique<ExecutorView>(
        ReadExecutor(names, view->meta, object, owner, is_same_pod ? previous->executor.get() : nullptr));
    view->index_keys = {absl::StrCat(kExecutorsByRun, view->run), absl::StrCat(kExecutorsByLabel, LabelKeyOf(*view))};
    if (const std::string& key = view->executor->application_key; !key.empty())
      view->index_keys.push_back(absl::StrCat(kExecutorsByApplication, key));
  } else if (!owner.is_null() || is_orphan || view->may_be_adopted) {
    view->driver = std::make_unique<DriverView>(
        ReadDriver(names, view->meta, object, owner, is_same_pod ? previous->driver.get() : nullptr));
    view->index_keys = {absl::StrCat(kDriversByApplication, view->driver->application_key),
                        absl::StrCat(kDriversByRun, view->run)};
  }
  // A restored executor gets its owner and is then deleted, and the process may have died between the two.
  const bool is_half_taken_back = view->executor && view->was_restored && !owner.is_null() &&
                                  view->executor->driver_uid.empty() && !view->meta.deletion_time;
  if (view->may_be_adopted || is_half_taken_back)
    view->index_keys.push_back(absl::StrCat(kRestoredByLabel, LabelKeyOf(*view)));
  return view;
}

std::string LabelKeyOf(const PodView& pod) { return pod.run.substr(0, pod.run.rfind('/')); }

std::string LabelKeyOf(const kube::ObjectMeta& application) {
  return kube::Key(application.ns, AsLabelValue(application.name));
}

bool HasApplicationLabel(const PodView& pod) { return !LabelKeyOf(pod).ends_with('/'); }

std::vector<PodPtr> AllExecutorsOf(const PodStore& pods, std::string_view label_key) {
  return pods.Find(absl::StrCat(kExecutorsByLabel, label_key));
}

std::vector<PodPtr> RestoredPodsOf(const PodStore& pods, std::string_view label_key) {
  return pods.Find(absl::StrCat(kRestoredByLabel, label_key));
}

std::vector<PodPtr> DriversOf(const PodStore& pods, std::string_view application_key) {
  return pods.Find(absl::StrCat(kDriversByApplication, application_key));
}

std::vector<PodPtr> ExecutorsOf(const PodStore& pods, std::string_view application_key) {
  return pods.Find(absl::StrCat(kExecutorsByApplication, application_key));
}

std::vector<PodPtr> DriversOfRun(const PodStore& pods, std::string_view run) {
  return pods.Find(absl::StrCat(kDriversByRun, run));
}

std::vector<PodPtr> ExecutorsOfRun(const PodStore& pods, std::string_view run) {
  return pods.Find(absl::StrCat(kExecutorsByRun, run));
}

bool IsSparksExecutor(const Json& container) {
  return !FindItem(At(container, "env"), "name", "SPARK_EXECUTOR_ID").is_null();
}

}  // namespace spark_operator::controllers
