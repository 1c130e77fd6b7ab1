// Writes a resource's status, and tells listeners what changed. Every kind's status goes through this.
#pragma once

#include <functional>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/controllers/framework/resource_view.h"
#include "operator/kube/api_error.h"
#include "steps/status.h"

namespace spark_operator::controllers {

inline constexpr absl::Duration kFirstStatusRetry = absl::Milliseconds(100);

// Patches the status of that version of the resource from `stored` to `wanted`, and retries what is transient.
Task<absl::Status> PatchStatus(ResourceStore* resources, ResourcePtr resource, const Json* stored, const Json* wanted,
                               absl::Duration first_retry);

// Whether two statuses come from the same write. One with a history is known by its latest entry and its wait.
bool IsSameWrite(const steps::Status& a, const steps::Status& b);
template <typename Status>
bool IsSameWrite(const Status& a, const Status& b) {
  return a == b;
}

// Whether `wanted` has another value in a place that `stored` has too, and which the CRD therefore does not prune.
bool ChangesAKeptValue(const Json& stored, const Json& wanted);

// A resource's status as the server holds it, and as it was decoded from that.
template <typename Status>
struct StoredStatus {
  Json json;
  Status decoded;
};

template <typename Status>
class StatusRecorder {
 public:
  // Called after a change is stored, with the resource as it was before. It must not block.
  using Listener = std::function<void(const ResourceView& resource, const Status& before, const Status& after)>;

  using Decoder = std::function<Status(const Json& stored)>;
  // Null if there is nothing to write.
  using Encoder = std::function<Json(const Status& status, const Json& stored)>;

  // The store's cache is where the last written status is kept.
  StatusRecorder(Decoder decode, ResourceStore* resources, absl::Duration first_retry = kFirstStatusRetry)
      : decode_(std::move(decode)), resources_(resources), first_retry_(first_retry) {}

  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  StoredStatus<Status> Read(const ResourceView& resource) const {
    StoredStatus<Status> stored = {.json = resource.Status()};
    stored.decoded = decode_(stored.json);
    return stored;
  }

  // Returns false if there was nothing to write. Retries what is transient. A conflict means that someone
  // else changed the resource, whose newer version is then in the cache: decide again.
  // `known` is what Read returns for the resource, if the caller has that.
  Task<absl::StatusOr<bool>> Record(ResourcePtr resource, Status status, Encoder encode,
                                    const StoredStatus<Status>* known = nullptr) {
    const StoredStatus<Status> own = known == nullptr ? Read(*resource) : StoredStatus<Status>();
    const StoredStatus<Status>& stored = known == nullptr ? own : *known;
    const Status& before = stored.decoded;
    const Json wanted = encode(status, stored.json);
    if (wanted.is_null()) co_return false;

    const absl::Status written = co_await PatchStatus(resources_, resource, &stored.json, &wanted, first_retry_);
    if (!written.ok() && !kube::IsConflict(written)) co_return written;
    const ResourcePtr live = resources_->Get(resource->meta.key());
    const bool is_gone = !live || live->meta.uid != resource->meta.uid;
    if (!written.ok()) {
      // The conflict may be with our own earlier try, whose reply was lost.
      const Status meant = decode_(wanted);
      if (is_gone || IsSameWrite(before, meant) || !IsSameWrite(decode_(live->Status()), meant)) co_return written;
    }
    if (is_gone) co_return true;
    // Pruning explains neither of these, so something else has put the old status back.
    if (written.ok() && live->status == resource->status && !resources_->InDoubt(live->meta.key()) &&
        (ChangesAKeptValue(stored.json, wanted) || !IsSameWrite(before, decode_(wanted))))
      co_return kube::Undone(resources_->resource(), resource->meta.name, "the status");
    for (const Listener& listener : listeners_) listener(*resource, before, status);
    co_return true;
  }

 private:
  const Decoder decode_;
  ResourceStore* const resources_;
  const absl::Duration first_retry_;
  std::vector<Listener> listeners_;
};

// For applications and clusters.
using HistoryRecorder = StatusRecorder<steps::Status>;

}  // namespace spark_operator::controllers
