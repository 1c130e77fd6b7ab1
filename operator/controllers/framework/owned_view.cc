#include "operator/controllers/framework/owned_view.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "operator/apis/restore.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {
namespace {

constexpr const char* kRestartAnnotation = "kubectl.kubernetes.io/restartedAt";
constexpr std::string_view kAdopted = "adopted-";
constexpr const char* kMaps[] = {"labels", "annotations"};

std::string Digest(const Json& value) { return Base36Digest(Dump(value)).substr(0, 20); }

Json SpecOf(const OwnedView& live) { return ParseJson(live.spec).value_or(Json()); }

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

}  // namespace

OwnedPtr DecodeOwned(const kube::Resource& owner, std::string_view owner_label, const Json& object,
                     const OwnedView* /*previous*/) {
  const Json& metadata = At(object, "metadata");
  const Json& reference = kube::OwnerOfKind(metadata, owner.api_version, owner.kind);
  auto view = std::make_shared<OwnedView>();
  view->meta = kube::ReadMeta(object);
  view->owner_name = Text(At(reference, "name"));
  view->owner_uid = Text(At(reference, "uid"));
  view->may_be_adopted = apis::IsRestoredWithoutOwner(metadata) && At(metadata, "labels").contains(owner_label);
  view->labels = TextMap(At(metadata, "labels"));
  view->annotations = TextMap(At(metadata, "annotations"));
  view->spec = Dump(At(object, "spec"));
  view->spec_edited_by_others = std::ranges::any_of(Items(At(metadata, "managedFields")), [](const Json& entry) {
    return Text(At(entry, "manager")) != kube::kFieldManager && Text(At(entry, "subresource")).empty() &&
           !At(entry, "fieldsV1", "f:spec").is_null();
  });
  view->ready_replicas = Integer(At(object, "status", "readyReplicas")).value_or(0);
  view->index_keys = {kube::Key(view->meta.ns, Lookup(view->labels, owner_label))};
  return view;
}

DesiredObject::DesiredObject(Json object, Rules rules) : object_(std::move(object)), rules_(rules) {
  digest_ = Digest(object_);
  Json keys = Json::object();
  for (const char* map : kMaps) {
    for (const auto& [key, value] : TextMap(At(object_, "metadata", map))) keys[map].push_back(key);
  }
  object_["metadata"]["annotations"][pods::kDigestAnnotation] = digest_;
  object_["metadata"]["annotations"][pods::kKeysAnnotation] = Dump(keys);
}

std::string DesiredObject::Fingerprint(const OwnedView& live) const {
  Json spec = SpecOf(live);
  if (rules_.autoscaled && spec.is_object()) spec["replicas"] = At(spec, "replicas") != 0;
  Json governed = Json::array({digest_, live.meta.uid, std::move(spec)});
  for (const auto& [map, values] : {std::pair(kMaps[0], &live.labels), std::pair(kMaps[1], &live.annotations)}) {
    for (const auto& [key, value] : TextMap(At(object_, "metadata", map))) governed.push_back(Lookup(*values, key));
  }
  return Digest(governed);
}

bool DesiredObject::SeemsToMatch(const OwnedView& live) const {
  const Json spec = SpecOf(live);
  if (IsLeftAsAdopted(live, spec)) return live.annotations.contains(pods::kDigestAnnotation);
  // What others add cannot be told from a default, except by who wrote it.
  return !live.spec_edited_by_others && Covers(spec, SpecFor(spec)) &&
         Covers(live.labels, At(object_, "metadata", "labels")) &&
         Covers(live.annotations, At(object_, "metadata", "annotations"));
}

Json DesiredObject::PatchFor(const OwnedView& live) const {
  const Json spec = SpecOf(live);
  Json patch;
  if (IsLeftAsAdopted(live, spec)) {
    patch["metadata"]["annotations"][pods::kDigestAnnotation] = absl::StrCat(kAdopted, digest_);
    patch["metadata"]["labels"] = At(object_, "metadata", "labels");
    return patch;
  }
  const Json earlier_keys = ParseJson(Lookup(live.annotations, pods::kKeysAnnotation)).value_or(Json());
  for (const char* map : kMaps) {
    for (const std::string& key : TextList(At(earlier_keys, map))) patch["metadata"][map][key] = nullptr;
    patch["metadata"][map].update(At(object_, "metadata", map));
  }
  patch["spec"] = MergePatchBetween(spec, SpecFor(spec));
  return patch;
}

Json DesiredObject::SpecFor(const Json& live_spec) const {
  Json spec = At(object_, "spec");
  if (rules_.autoscaled && At(live_spec, "replicas") != 0) spec["replicas"] = At(live_spec, "replicas");
  if (HasInheritedSelector(live_spec)) spec["selector"] = At(live_spec, "selector");
  // Removing the annotation of `kubectl rollout restart` would restart the pods a second time.
  if (const Json& at = At(live_spec, "template", "metadata", "annotations", kRestartAnnotation); !at.is_null()) {
    spec["template"]["metadata"]["annotations"].emplace(kRestartAnnotation, at);
  }
  return spec;
}

// A StatefulSet's selector can never change.
bool DesiredObject::HasInheritedSelector(const Json& live_spec) const {
  return !At(live_spec, "template").is_null() &&
         At(live_spec, "selector", "matchLabels", rules_.own_selector_label).is_null();
}

// Our pod template differs from the previous operator's, so rewriting its StatefulSets would restart a running cluster.
bool DesiredObject::IsLeftAsAdopted(const OwnedView& live, const Json& live_spec) const {
  const std::string& digest = Lookup(live.annotations, pods::kDigestAnnotation);
  return HasInheritedSelector(live_spec) && (digest.empty() || digest == absl::StrCat(kAdopted, digest_));
}

}  // namespace spark_operator::controllers
