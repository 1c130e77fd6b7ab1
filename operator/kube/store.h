// One kind of object: a cache of typed views, and requests whose results the cache shows at once.
#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/kube/untyped_store.h"

namespace spark_operator::kube {

// Requests return the object as the server now has it, or null if it no longer exists.
// After a conflict the cache has the newer version. The cache holds only what the selector matches.
//
// Every cached object comes from this store's decoder, so the casts here cannot be wrong. No other code needs one.
template <std::derived_from<Object> View>
class Store {
 public:
  using Ptr = std::shared_ptr<const View>;
  // Makes a view of any JSON without failing. `previous` is the cached view under that name, or null.
  using Decoder = std::function<Ptr(const Json& object, const View* previous)>;
  // As Cache::Listener.
  using Listener = std::function<void(const View* before, const View* after)>;

  // `unread` names fields that the decoder does not look at, so that they need not be parsed.
  Store(Client* client, Resource resource, Decoder decode, LabelSelector selector = {},
        JsonFields unread = {{"metadata", {{"managedFields"}}}})
      : untyped_(
            client, resource,
            [decode = std::move(decode)](const Json& object, const Object* previous) -> ObjectPtr {
              return decode(object, static_cast<const View*>(previous));
            },
            std::move(selector), std::move(unread)) {}

  const Resource& resource() const { return untyped_.resource(); }
  Client* client() const { return untyped_.client(); }
  // For a WatchSet.
  UntypedStore* source() { return &untyped_; }
  Ptr Decode(const Json& object) const { return Typed(untyped_.decoder()(object, nullptr)); }

  // These are as in Cache.
  Ptr Get(std::string_view key) const { return Typed(untyped_.cache().Get(key)); }
  std::vector<Ptr> Find(std::string_view index_key) const { return Typed(untyped_.cache().Find(index_key)); }
  std::vector<Ptr> List(std::string_view ns) const { return Typed(untyped_.cache().List(ns)); }
  bool InDoubt(std::string_view key) const { return untyped_.cache().InDoubt(key); }
  void SetListener(Listener listener) {
    untyped_.cache().SetListener([listener = std::move(listener)](const Object* before, const Object* after) {
      listener(static_cast<const View*>(before), static_cast<const View*>(after));
    });
  }

  Task<absl::StatusOr<Ptr>> Read(std::string ns, std::string name) {
    return Typed(untyped_.Read(std::move(ns), std::move(name)));
  }
  Task<absl::StatusOr<Ptr>> Create(Json object, std::vector<std::string>* warnings) {
    return Typed(untyped_.Create(std::move(object), warnings));
  }
  // Conditional on the object's version. `subresource` is empty or "/status".
  Task<absl::StatusOr<Ptr>> Patch(const Ptr& object, Json patch, const std::string& subresource = "",
                                  std::vector<std::string>* warnings = nullptr) {
    return Typed(untyped_.Patch(object, std::move(patch), subresource, warnings));
  }
  Task<absl::StatusOr<Ptr>> SetFinalizer(const Ptr& object, std::string_view finalizer, bool present) {
    return Typed(untyped_.SetFinalizer(object, finalizer, present));
  }
  Task<absl::StatusOr<Ptr>> Delete(const Ptr& object, bool without_grace = false) {
    return Typed(untyped_.Delete(object, without_grace));
  }

 private:
  static Ptr Typed(ObjectPtr object) { return std::static_pointer_cast<const View>(std::move(object)); }

  static std::vector<Ptr> Typed(std::vector<ObjectPtr> objects) {
    std::vector<Ptr> views;
    views.reserve(objects.size());
    for (ObjectPtr& object : objects) views.push_back(Typed(std::move(object)));
    return views;
  }

  static Task<absl::StatusOr<Ptr>> Typed(Task<absl::StatusOr<ObjectPtr>> request) {
    absl::StatusOr<ObjectPtr> reply = co_await std::move(request);
    if (!reply.ok()) co_return reply.status();
    co_return Typed(*std::move(reply));
  }

  UntypedStore untyped_;
};

}  // namespace spark_operator::kube
