// A resource of one of our kinds as the cache holds it.
#pragma once

#include <functional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/object.h"

namespace spark_operator::controllers {

// Spec and status stay text, a tenth of the size of a JSON tree, until a reconcile needs them.
struct ResourceView : kube::Object {
  std::string spec;
  std::string status;  // Empty until the first write.
  std::string labels;
  std::string adopted;  // The annotation.
  std::string arrival;  // The annotation, or what it would be. Empty if that can no longer be told.
  std::string_view state;
  int64_t attempt = 0;
  absl::Time stamped;  // Its creationTimestamp.
  absl::Time created;
  bool has_sentinel_label = false;

  // The label means nothing on a resource that already has a life.
  bool IsIdleSentinel() const { return has_sentinel_label && status.empty() && !meta.deletion_time; }
  Json Spec() const;
  Json Status() const;
  apis::AttemptIdentity Identity() const;
  bool DiffersOnlyInStatus(const ResourceView& other) const;
};
using ResourcePtr = std::shared_ptr<const ResourceView>;

struct ViewRules {
  std::function<apis::Glance(const Json& status)> glance;
  bool keeps_labels = false;
  bool may_be_sentinel = true;
  std::string_view finalizer;
};
kube::Decoder ResourceDecoder(ViewRules rules);

}  // namespace spark_operator::controllers
