// The part of Store that does not depend on the type of its views. Only Store and the watches use it.
#pragma once

#include <string>
#include <vector>

#include "operator/base/label_selector.h"
#include "operator/kube/cache.h"
#include "operator/kube/client.h"

namespace spark_operator::kube {

class UntypedStore {
 public:
  // `unread` names fields that the decoder does not look at.
  UntypedStore(Client* client, Resource resource, Decoder decode, LabelSelector selector = {},
               JsonFields unread = {{"metadata", {{"managedFields"}}}});
  UntypedStore(const UntypedStore&) = delete;
  UntypedStore& operator=(const UntypedStore&) = delete;

  Cache& cache() { return cache_; }
  const Cache& cache() const { return cache_; }
  Client* client() const { return client_; }
  const Decoder& decoder() const { return decode_; }
  const Resource& resource() const { return resource_; }
  Collection In(const std::string& ns) const;

  Task<absl::StatusOr<ObjectPtr>> Read(std::string ns, std::string name);
  // It fails as Undone if the object exists now, but the selector misses it.
  Task<absl::StatusOr<ObjectPtr>> Create(Json object, std::vector<std::string>* warnings);
  // Conditional on the object's version. `subresource` is empty or "/status". It fails as Undone if the result lacks
  // metadata that it asked for.
  Task<absl::StatusOr<ObjectPtr>> Patch(const ObjectPtr& object, Json patch, const std::string& subresource = "",
                                        std::vector<std::string>* warnings = nullptr);
  Task<absl::StatusOr<ObjectPtr>> SetFinalizer(const ObjectPtr& object, std::string_view finalizer, bool present);
  Task<absl::StatusOr<ObjectPtr>> Delete(const ObjectPtr& object, bool without_grace = false);

 private:
  // `inspect` sees the metadata of the object in the reply.
  using Inspector = std::function<void(const Json& metadata)>;
  Task<absl::StatusOr<ObjectPtr>> Track(std::string key, Task<absl::StatusOr<Json>> request, bool creates = false,
                                        const Inspector* inspect = nullptr);
  Task<absl::StatusOr<ObjectPtr>> Change(ObjectPtr object, Task<absl::StatusOr<Json>> request, Json asked_metadata);

  Client* const client_;
  const Resource resource_;
  const Decoder decode_;
  const LabelSelector selector_;
  const JsonFields unread_;
  const DecodeOptions decode_options_;
  Cache cache_;
};

}  // namespace spark_operator::kube
