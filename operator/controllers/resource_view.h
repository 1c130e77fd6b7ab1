// An application or a cluster as the cache holds it.
#pragma once

#include <optional>
#include <string>

#include "operator/kube/object.h"
#include "steps/state.h"

namespace spark_operator::controllers {

// Spec and status stay text, a tenth of the size of a JSON tree, until a reconcile needs them.
struct ResourceView : kube::Object {
  std::string spec;
  std::string status;  // Empty until the first write.
  std::optional<steps::State> state;
  int64_t attempt = 0;
  absl::Time created;
  bool has_sentinel_label = false;

  // The label means nothing on a resource that already has a life.
  bool IsIdleSentinel() const { return has_sentinel_label && status.empty() && !meta.deletion_time; }
};
using ResourcePtr = std::shared_ptr<const ResourceView>;

kube::ObjectPtr DecodeResource(const Json& object, const kube::Object* previous);

}  // namespace spark_operator::controllers
