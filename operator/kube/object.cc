#include "operator/kube/object.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "operator/kube/transport/url.h"

namespace spark_operator::kube {

std::string Resource::Path(std::string_view ns, std::string_view name) const {
  return absl::StrCat(api_version.contains('/') ? "/apis/" : "/api/", api_version, ns.empty() ? "" : "/namespaces/",
                      EscapeUrl(ns), "/", plural, name.empty() ? "" : "/", EscapeUrl(name));
}

std::string Key(std::string_view ns, std::string_view name) { return absl::StrCat(ns, "/", name); }

std::string KeyOf(const Json& metadata) { return Key(Text(At(metadata, "namespace")), Text(At(metadata, "name"))); }

std::pair<std::string, std::string> SplitKey(std::string_view key) { return absl::StrSplit(key, '/'); }

bool ObjectMeta::HasFinalizer(std::string_view finalizer) const { return std::ranges::contains(finalizers, finalizer); }

ObjectMeta ReadMeta(const Json& object) {
  const Json& meta = At(object, "metadata");
  return {.ns = Text(At(meta, "namespace")),
          .name = Text(At(meta, "name")),
          .uid = Text(At(meta, "uid")),
          .version = Text(At(meta, "resourceVersion")),
          .generation = Integer(At(meta, "generation")).value_or(0),
          .finalizers = TextList(At(meta, "finalizers")),
          .deletion_time = Timestamp(At(meta, "deletionTimestamp")),
          .deletion_grace = absl::Seconds(Integer(At(meta, "deletionGracePeriodSeconds")).value_or(0))};
}

ObjectPtr BareView(const Json& object, const Object* /*previous*/) {
  auto view = std::make_shared<Object>();
  view->meta = ReadMeta(object);
  return view;
}

Json OwnerReference(const Resource& resource, const ObjectMeta& owner) {
  Json reference;
  reference["apiVersion"] = resource.api_version;
  reference["kind"] = resource.kind;
  reference["name"] = owner.name;
  reference["uid"] = owner.uid;
  reference["controller"] = reference["blockOwnerDeletion"] = true;
  return reference;
}

const Json& OwnerOfKind(const Json& metadata, std::string_view api_version, std::string_view kind) {
  const std::string_view group = api_version.substr(0, api_version.find('/'));
  const Json* found = &At(metadata, "");
  for (const Json& owner : Items(At(metadata, "ownerReferences"))) {
    if (Text(At(owner, "kind")) == kind && Text(At(owner, "apiVersion")).starts_with(group)) found = &owner;
  }
  return *found;
}

bool IsOwnedBy(const Json& object, std::string_view uid) {
  return std::ranges::any_of(Items(At(object, "metadata", "ownerReferences")),
                             [uid](const Json& owner) { return Text(At(owner, "uid")) == uid; });
}

Json OwnerPatch(const Resource& resource, const ObjectMeta& owner) {
  Json patch;
  patch["metadata"]["ownerReferences"].push_back(OwnerReference(resource, owner));
  return patch;
}

std::string LostMetadata(const Json& asked, const std::vector<std::string>& finalizers_before, const Json& result) {
  for (const std::string_view map : {"labels", "annotations"}) {
    for (const auto& entry : At(asked, map).items()) {
      if (At(result, map, entry.key()) != entry.value())
        return absl::StrCat("the ", map.substr(0, map.size() - 1), " ", entry.key());
    }
  }
  for (const Json& owner : Items(At(asked, "ownerReferences"))) {
    if (FindItem(At(result, "ownerReferences"), "uid", Text(At(owner, "uid"))).is_null()) return "the owner";
  }
  if (!asked.contains("finalizers")) return "";
  const std::vector<std::string> wanted = TextList(At(asked, "finalizers"));
  const std::vector<std::string> kept = TextList(At(result, "finalizers"));
  for (const std::string& each : wanted) {
    if (!std::ranges::contains(kept, each)) return "the finalizer " + each;
  }
  for (const std::string& each : finalizers_before) {
    if (!std::ranges::contains(wanted, each) && std::ranges::contains(kept, each))
      return "the removal of the finalizer " + each;
  }
  return "";
}

Json FinalizerPatch(const ObjectMeta& meta, std::string_view finalizer, bool present) {
  std::vector<std::string> finalizers = meta.finalizers;
  std::erase(finalizers, finalizer);
  if (present) finalizers.emplace_back(finalizer);
  Json patch;
  patch["metadata"]["finalizers"] = finalizers;
  return patch;
}

}  // namespace spark_operator::kube
