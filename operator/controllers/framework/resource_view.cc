#include "operator/controllers/framework/resource_view.h"

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "operator/pods/annotations.h"
#include "sentinel/health.h"

namespace spark_operator::controllers {
namespace {

kube::ObjectPtr DecodeResource(const ViewRules& rules, const Json& object, const kube::Object* previous) {
  auto view = std::make_shared<ResourceView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Dump(At(object, "spec"));
  if (const Json& status = At(object, "status"); !status.empty()) view->status = Dump(status);
  view->spec.shrink_to_fit();
  view->status.shrink_to_fit();
  if (rules.keeps_labels) view->labels = Dump(At(object, "metadata", "labels"));
  view->adopted = Text(At(object, "metadata", "annotations", kAdoptedAnnotation));
  view->arrival = Text(At(object, "metadata", "annotations", kArrivalAnnotation));
  // Its version keeps still until our first write.
  const bool is_untouched = view->status.empty() && !view->meta.HasFinalizer(rules.finalizer);
  if (view->arrival.empty() && is_untouched) view->arrival = view->meta.version;
  const apis::Glance glance = rules.glance(At(object, "status"));
  view->state = glance.state;
  view->attempt = glance.attempt;
  // The server's timestamp has whole seconds, and the first sight of the resource gives the rest.
  view->stamped = Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::Now());
  view->created = previous != nullptr && previous->meta.uid == view->meta.uid
                      ? static_cast<const ResourceView*>(previous)->created
                      : std::min(absl::Now(), view->stamped + absl::Seconds(1));
  view->has_sentinel_label =
      rules.may_be_sentinel && sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
  return view;
}

}  // namespace

Json ResourceView::Spec() const { return ParseJson(spec).value_or(Json()); }
Json ResourceView::Status() const { return status.empty() ? Json() : ParseJson(status).value_or(Json()); }

bool ResourceView::DiffersOnlyInStatus(const ResourceView& other) const {
  const auto rest = [](const ResourceView& view) {
    return std::tie(view.meta.uid, view.meta.generation, view.meta.finalizers, view.meta.deletion_time, view.labels,
                    view.adopted, view.has_sentinel_label);
  };
  return rest(*this) == rest(other);
}

apis::AttemptIdentity ResourceView::Identity() const {
  return {meta.ns, meta.name, meta.uid, attempt, TextMap(ParseJson(labels).value_or(Json()))};
}

kube::Decoder ResourceDecoder(ViewRules rules) { return std::bind_front(DecodeResource, std::move(rules)); }

}  // namespace spark_operator::controllers
