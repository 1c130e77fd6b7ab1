// Writes a resource's status, and tells listeners what changed.
#pragma once

#include <functional>
#include <vector>

#include "operator/controllers/framework/resource_view.h"
#include "operator/kube/store.h"
#include "steps/status.h"

namespace spark_operator::controllers {

inline constexpr absl::Duration kFirstStatusRetry = absl::Milliseconds(100);

// Replaces the status of that version of the resource, and retries what is transient. After a conflict the cache has
// the newer version.
Task<absl::Status> WriteStatus(kube::Store* resources, ResourcePtr resource, Json status);

class StatusRecorder {
 public:
  // Called after a change is stored. It must not block.
  using Listener =
      std::function<void(const kube::ObjectMeta& resource, const steps::Status& before, const steps::Status& after)>;

  using Decoder = std::function<steps::Status(const Json& stored)>;
  // Null if there is nothing to write.
  using Encoder = std::function<Json(const steps::Status& status, const Json& stored)>;

  // The store's cache is where the last written status is kept.
  StatusRecorder(Decoder decode, kube::Store* resources, absl::Duration first_retry = kFirstStatusRetry)
      : decode_(std::move(decode)), resources_(resources), first_retry_(first_retry) {}

  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  // Returns false if there was nothing to write. Retries what is transient. A conflict means that someone
  // else changed the resource, whose newer version is then in the cache: decide again.
  // `parsed` is the resource's Status(), if the caller has it.
  Task<absl::StatusOr<bool>> Record(ResourcePtr resource, steps::Status status, Encoder encode,
                                    const Json* parsed = nullptr);

 private:
  const Decoder decode_;
  kube::Store* const resources_;
  const absl::Duration first_retry_;
  std::vector<Listener> listeners_;
};

// Now, in the microseconds that status keeps, so that a time compares equal after being stored.
absl::Time StatusTime();

}  // namespace spark_operator::controllers
