#include "operator/controllers/resource_view.h"

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "operator/apis/apache/history.h"
#include "sentinel/health.h"

namespace spark_operator::controllers {

kube::ObjectPtr DecodeResource(const Json& object, const kube::Object* previous) {
  auto view = std::make_shared<ResourceView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Dump(At(object, "spec"));
  if (const Json& status = At(object, "status"); !status.empty()) view->status = Dump(status);
  view->spec.shrink_to_fit();
  view->status.shrink_to_fit();
  const apis::Glance glance = apis::GlanceAt(At(object, "status"));
  view->state = glance.state;
  view->attempt = glance.attempt;
  // The server's timestamp has whole seconds, and the first sight of the resource gives the rest.
  const absl::Time stamped = Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::Now());
  view->created = previous != nullptr && previous->meta.uid == view->meta.uid
                      ? static_cast<const ResourceView*>(previous)->created
                      : std::min(absl::Now(), stamped + absl::Seconds(1));
  view->has_sentinel_label = sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
  return view;
}

}  // namespace spark_operator::controllers
