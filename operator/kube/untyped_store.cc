#include "operator/kube/untyped_store.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::kube {

UntypedStore::UntypedStore(Client* client, Resource resource, Decoder decode, LabelSelector selector, JsonFields unread)
    : client_(client),
      resource_(resource),
      decode_(std::move(decode)),
      selector_(std::move(selector)),
      unread_(std::move(unread)),
      // The watch often outruns the reply.
      decode_options_{&unread_, [this](const Json& metadata) { return cache_.GetVersion(metadata) != nullptr; }} {}

Collection UntypedStore::In(const std::string& ns) const { return {resource_, ns, selector_.text(), "", {&unread_}}; }

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Read(std::string ns, std::string name) {
  co_return co_await Track(Key(ns, name), client_->Get(resource_.Path(ns, name), &decode_options_));
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Create(Json object, std::vector<std::string>* warnings) {
  const ObjectMeta meta = ReadMeta(object);
  bool is_selected = true;
  const Inspector check = [&](const Json& metadata) { is_selected = selector_.Matches(At(metadata, "labels")); };
  absl::StatusOr<ObjectPtr> created =
      co_await Track(meta.key(), client_->Create(resource_.Path(meta.ns), object, warnings, &decode_options_),
                     /*creates=*/true, &check);
  if (!is_selected) co_return Undone(resource_, meta.name, "the labels");
  co_return created;
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Patch(const ObjectPtr& object, Json patch, const std::string& subresource,
                                                    std::vector<std::string>* warnings) {
  const ObjectMeta& meta = object->meta;
  Json asked_metadata = At(patch, "metadata");
  return Change(object,
                client_->Patch(resource_.Path(meta.ns, meta.name) + subresource, meta.version, std::move(patch),
                               warnings, &decode_options_),
                std::move(asked_metadata));
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::SetFinalizer(const ObjectPtr& object, std::string_view finalizer,
                                                           bool present) {
  return Patch(object, FinalizerPatch(object->meta, finalizer, present));
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Delete(const ObjectPtr& object, bool without_grace) {
  const ObjectMeta& meta = object->meta;
  return Change(object, client_->Delete(resource_.Path(meta.ns, meta.name), meta.uid, without_grace, &decode_options_),
                nullptr);
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Change(ObjectPtr object, Task<absl::StatusOr<Json>> request,
                                                     Json asked_metadata) {
  std::string lost;
  const Inspector compare = [&](const Json& metadata) {
    if (!asked_metadata.is_null()) lost = LostMetadata(asked_metadata, object->meta.finalizers, metadata);
  };
  absl::StatusOr<ObjectPtr> changed =
      co_await Track(object->meta.key(), std::move(request), /*creates=*/false, &compare);
  if (!lost.empty()) co_return Undone(resource_, object->meta.name, lost);
  if (IsConflict(changed.status())) CO_RETURN_IF_ERROR((co_await Read(object->meta.ns, object->meta.name)).status());
  co_return changed;
}

Task<absl::StatusOr<ObjectPtr>> UntypedStore::Track(std::string key, Task<absl::StatusOr<Json>> request, bool creates,
                                                    const Inspector* inspect) {
  Cache::PendingRequest pending(&cache_, key);
  const absl::StatusOr<Json> reply = co_await std::move(request);
  if (!reply.ok() && (creates || !IsMissing(reply.status()))) co_return reply.status();
  if (!reply.ok() || Text(At(*reply, "kind")) == "Status" || ReadMeta(*reply).IsGone()) {
    pending.Gone();
    co_return nullptr;
  }
  if (inspect != nullptr) (*inspect)(At(*reply, "metadata"));
  ObjectPtr object = cache_.GetVersion(At(*reply, "metadata"));
  if (!object && IsPartialObject(*reply))
    co_return absl::InternalError("the cache changed while a reply was being read");
  if (!object) object = decode_(*reply, cache_.Get(key).get());
  // To the watch, an object that leaves the selector is deleted.
  selector_.Matches(At(*reply, "metadata", "labels")) ? pending.Found(object) : pending.Gone();
  co_return object;
}

}  // namespace spark_operator::kube
