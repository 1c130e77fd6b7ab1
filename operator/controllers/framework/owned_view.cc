#include "operator/controllers/framework/owned_view.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "observers/driver_start.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {
namespace {

constexpr const char* kRestartAnnotation = "kubectl.kubernetes.io/restartedAt";
constexpr std::string_view kAdopted = "adopted-";
constexpr const char* kMaps[] = {"labels", "annotations"};

std::string Digest(const Json& value) { return Base36Digest(Dump(value)).substr(0, 20); }

Json SpecOf(const MemberView& live) { return ParseJson(live.spec).value_or(Json()); }

std::optional<double> AsQuantity(const Json& value) {
  return value.is_number() ? std::optional(value.get<double>()) : ParseQuantity(Text(value));
}

// The server adds defaults, leaves out what is empty, and respells quantities.
bool Covers(const Json& live, const Json& wanted) {
  if (wanted.is_object()) {
    return std::ranges::all_of(wanted.get_ref<const Json::object_t&>(),
                               [&](const auto& entry) { return Covers(At(live, entry.first), entry.second); });
  }
  if (wanted.is_array()) return std::ranges::equal(Items(live), Items(wanted), Covers);
  if (live.is_null())
    return wanted.is_null() || wanted == false || wanted == 0 || (wanted.is_string() && Text(wanted).empty());
  if (live == wanted) return true;
  const std::optional<double> a = AsQuantity(live);
  const std::optional<double> b = AsQuantity(wanted);
  return a && b && std::abs(*a - *b) <= std::abs(*a) * 1e-12;
}

// Apache's operator selects by role alone, and a set's selector can never change.
bool HasApachesSelector(const Json& spec) {
  return !At(spec, "template").is_null() && At(spec, "selector", "matchLabels", apis::kClusterLabel).is_null();
}

}  // namespace

std::string MembersOfCluster(std::string_view ns, std::string_view cluster_label) {
  return kube::Key(ns, cluster_label);
}

kube::ObjectPtr DecodeMember(const Json& object, const kube::Object* /*previous*/) {
  return DecodeMemberOf(apis::ClusterNames(), apis::kClusterLabel, object);
}

kube::ObjectPtr DecodeMemberOf(const apis::ApiNames& names, std::string_view label, const Json& object) {
  const Json& metadata = At(object, "metadata");
  const Json& owner = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  auto view = std::make_shared<MemberView>();
  view->meta = kube::ReadMeta(object);
  view->cluster_name = Text(At(owner, "name"));
  view->cluster_uid = Text(At(owner, "uid"));
  view->labels = TextMap(At(metadata, "labels"));
  view->annotations = TextMap(At(metadata, "annotations"));
  view->spec = Dump(At(object, "spec"));
  view->spec_edited_by_others = std::ranges::any_of(Items(At(metadata, "managedFields")), [](const Json& entry) {
    return Text(At(entry, "manager")) != kube::kFieldManager && Text(At(entry, "subresource")).empty() &&
           !At(entry, "fieldsV1", "f:spec").is_null();
  });
  view->ready_replicas = Integer(At(object, "status", "readyReplicas")).value_or(0);
  view->index_keys = {MembersOfCluster(view->meta.ns, Lookup(view->labels, label))};
  return view;
}

kube::ObjectPtr DecodeMemberPod(const Json& object, const kube::Object* /*previous*/) {
  auto view = std::make_shared<MemberPodView>();
  view->meta = kube::ReadMeta(object);
  view->obstacle = observers::Obstacle(ReadPod(view->meta, object, nullptr), "Pod " + view->meta.name);
  if (view->obstacle && !view->meta.deletion_time) {
    view->index_keys = {MembersOfCluster(view->meta.ns, Text(At(object, "metadata", "labels", apis::kClusterLabel)))};
  }
  return view;
}

WantedMember::WantedMember(Json object, bool autoscaled) : object_(std::move(object)), autoscaled_(autoscaled) {
  digest_ = Digest(object_);
  Json keys = Json::object();
  for (const char* map : kMaps) {
    for (const auto& [key, value] : TextMap(At(object_, "metadata", map))) keys[map].push_back(key);
  }
  object_["metadata"]["annotations"][kDigestAnnotation] = digest_;
  object_["metadata"]["annotations"][kKeysAnnotation] = Dump(keys);
}

std::string WantedMember::Fingerprint(const MemberView& live) const {
  Json spec = SpecOf(live);
  if (autoscaled_ && spec.is_object()) spec["replicas"] = At(spec, "replicas") != 0;
  Json governed = Json::array({digest_, live.meta.uid, std::move(spec)});
  for (const auto& [map, values] : {std::pair(kMaps[0], &live.labels), std::pair(kMaps[1], &live.annotations)}) {
    for (const auto& [key, value] : TextMap(At(object_, "metadata", map))) governed.push_back(Lookup(*values, key));
  }
  return Digest(governed);
}

bool WantedMember::SeemsToMatch(const MemberView& live) const {
  const Json spec = SpecOf(live);
  if (IsLeftAsAdopted(live, spec)) return live.annotations.contains(kDigestAnnotation);
  // What others add cannot be told from a default, except by who wrote it.
  return !live.spec_edited_by_others && Covers(spec, SpecFor(spec)) &&
         Covers(live.labels, At(object_, "metadata", "labels")) &&
         Covers(live.annotations, At(object_, "metadata", "annotations"));
}

Json WantedMember::PatchFor(const MemberView& live) const {
  const Json spec = SpecOf(live);
  Json patch;
  if (IsLeftAsAdopted(live, spec)) {
    patch["metadata"]["annotations"][kDigestAnnotation] = absl::StrCat(kAdopted, digest_);
    patch["metadata"]["labels"] = At(object_, "metadata", "labels");
    return patch;
  }
  const Json earlier_keys = ParseJson(Lookup(live.annotations, kKeysAnnotation)).value_or(Json());
  for (const char* map : kMaps) {
    for (const std::string& key : TextList(At(earlier_keys, map))) patch["metadata"][map][key] = nullptr;
    patch["metadata"][map].update(At(object_, "metadata", map));
  }
  patch["spec"] = MergePatchBetween(spec, SpecFor(spec));
  return patch;
}

Json WantedMember::SpecFor(const Json& live_spec) const {
  Json spec = At(object_, "spec");
  if (autoscaled_ && At(live_spec, "replicas") != 0) spec["replicas"] = At(live_spec, "replicas");
  if (HasApachesSelector(live_spec)) spec["selector"] = At(live_spec, "selector");
  // Taking it off would restart the pods a second time.
  if (const Json& at = At(live_spec, "template", "metadata", "annotations", kRestartAnnotation); !at.is_null()) {
    spec["template"]["metadata"]["annotations"].emplace(kRestartAnnotation, at);
  }
  return spec;
}

// Our pod template differs from that of Apache's operator, so rewriting its sets would restart a running cluster.
bool WantedMember::IsLeftAsAdopted(const MemberView& live, const Json& live_spec) const {
  const std::string& digest = Lookup(live.annotations, kDigestAnnotation);
  return HasApachesSelector(live_spec) && (digest.empty() || digest == absl::StrCat(kAdopted, digest_));
}

}  // namespace spark_operator::controllers
