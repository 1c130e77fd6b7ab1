#include "operator/controllers/kueue/workload_view.h"

#include "absl/strings/str_cat.h"
#include "operator/apis/kueue.h"
#include "operator/apis/restore.h"
#include "operator/controllers/kueue/pod_sets.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {
namespace {

std::string WhyPending(const Json& status, bool quota_reserved) {
  if (!quota_reserved) return Text(At(FindItem(At(status, "conditions"), "type", "QuotaReserved"), "message"));
  for (const Json& check : Items(At(status, "admissionChecks"))) {
    if (At(check, "state") != "Ready")
      return absl::StrCat("it has quota, and the check ", Text(At(check, "name")), " is ", Text(At(check, "state")));
  }
  return "";
}

steps::kueue::Workload ReadWorkload(const Json& object) {
  const Json& spec = At(object, "spec");
  const Json& status = At(object, "status");
  const auto holds = [&](std::string_view type) {
    return At(FindItem(At(status, "conditions"), "type", type), "status") == "True";
  };
  const bool quota_reserved = holds("QuotaReserved") || holds("Admitted");
  steps::kueue::Workload workload = {
      .name = Text(At(object, "metadata", "name")),
      .labels = {Text(At(spec, "queueName")), Text(At(object, "metadata", "labels", apis::kKueuePriorityLabel))},
      .has_own_priority_class = At(spec, "priorityClassRef", "kind") == "WorkloadPriorityClass",
      .pods = CountPods(At(spec, "podSets")),
      .active = At(spec, "active") != false,
      .quota_reserved = quota_reserved,
      .admitted = holds("Admitted"),
      .pods_ready = holds("PodsReady"),
      .finished = holds("Finished"),
      .pending = steps::Shortened(WhyPending(status, quota_reserved)),
      .requeue_at = Timestamp(At(status, "requeueState", "requeueAt")).value_or(absl::InfinitePast())};
  if (holds("Evicted")) {
    const Json& evicted = FindItem(At(status, "conditions"), "type", "Evicted");
    workload.eviction =
        steps::Shortened(absl::StrCat(Text(At(evicted, "message")), " (", Text(At(evicted, "reason")), ")"));
  }
  return workload;
}

}  // namespace

WorkloadPtr DecodeWorkload(const apis::ApiNames& owner, const Json& object, const WorkloadView* /*previous*/) {
  const Json& metadata = At(object, "metadata");
  const Json& reference = kube::OwnerOfKind(metadata, owner.api_version, owner.kind);
  auto view = std::make_shared<WorkloadView>();
  view->meta = kube::ReadMeta(object);
  view->owner_name = Text(At(reference, "name"));
  view->owner_uid = Text(At(reference, "uid"));
  view->may_be_adopted =
      apis::IsRestoredWithoutOwner(metadata) && At(metadata, "labels").contains(owner.application_label);
  view->observed = ReadWorkload(object);
  view->attempt = Text(At(metadata, "annotations", pods::kAttemptAnnotation));
  view->pod_sets_digest = Text(At(metadata, "annotations", pods::kPodSetsAnnotation));
  view->size_digest = SizeDigest(At(object, "spec", "podSets"));
  view->conditions = Dump(At(object, "status", "conditions"));
  return view;
}

}  // namespace spark_operator::controllers
