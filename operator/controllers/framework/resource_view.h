// A resource of one of our kinds as the cache holds it.
#pragma once

#include <functional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/controllers/framework/clock.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

// Spec and status stay text, a tenth of the size of a JSON tree, until a reconcile needs them.
struct ResourceView : kube::Object {
  std::string spec;
  std::string status;  // Empty until the first write.
  std::string labels;
  std::string adopted;  // kAdoptedAnnotation.
  std::string arrival;  // kArrivalAnnotation, or what it would be. Empty if that can no longer be told.
  apis::StatusSummary summary;
  absl::Time creation_timestamp;
  absl::Time created;  // The same with a fraction of a second, as far as this process can tell.
  bool has_sentinel_label = false;

  // The sentinel label is ignored on a resource that has a status, since that may have a driver.
  bool IsIdleSentinel() const { return has_sentinel_label && status.empty() && !meta.deletion_time; }
  Json Spec() const;
  Json Status() const;
  apis::AttemptIdentity Identity() const;
  bool DiffersOnlyInStatus(const ResourceView& other) const;
};
using ResourcePtr = std::shared_ptr<const ResourceView>;

struct ResourceViewOptions {
  std::function<apis::StatusSummary(const Json& status)> summarize;
  bool keeps_labels = false;
  bool may_be_sentinel = true;
  std::string_view finalizer;
  Clock clock;
  JsonFields unsummarized;  // Bulky parts of a status that `summarize` does not read.
};

// `object` has its spec and status as text.
ResourcePtr DecodeResource(const ResourceViewOptions& options, const Json& object, const ResourceView* previous);

class ResourceStore : public kube::Store<ResourceView> {
 public:
  ResourceStore(kube::Client* client, kube::Resource resource, ResourceViewOptions options,
                LabelSelector selector = {});
};

}  // namespace spark_operator::controllers
