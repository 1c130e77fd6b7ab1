#include "operator/controllers/framework/resource_view.h"

#include <nlohmann/json.hpp>

#include "operator/pods/annotations.h"
#include "sentinel/health.h"

namespace spark_operator::controllers {
namespace {

ResourcePtr DecodeResource(const ResourceViewOptions& options, const Json& object, const ResourceView* previous) {
  auto view = std::make_shared<ResourceView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Dump(At(object, "spec"));
  if (const Json& status = At(object, "status"); !status.empty()) view->status = Dump(status);
  view->spec.shrink_to_fit();
  view->status.shrink_to_fit();
  if (options.keeps_labels) view->labels = Dump(At(object, "metadata", "labels"));
  view->adopted = Text(At(object, "metadata", "annotations", pods::kAdoptedAnnotation));
  view->arrival = Text(At(object, "metadata", "annotations", pods::kArrivalAnnotation));
  // Until our first write, the resourceVersion is still the first one.
  const bool is_untouched = view->status.empty() && !view->meta.HasFinalizer(options.finalizer);
  if (view->arrival.empty() && is_untouched) view->arrival = view->meta.version;
  view->summary = options.summarize(At(object, "status"));
  // The server's timestamp has whole seconds, and the first sight of the resource gives the rest.
  view->creation_timestamp = Timestamp(At(object, "metadata", "creationTimestamp")).value_or(options.clock.Now());
  view->created = previous != nullptr && previous->meta.uid == view->meta.uid
                      ? previous->created
                      : std::min(options.clock.Now(), view->creation_timestamp + absl::Seconds(1));
  view->has_sentinel_label =
      options.may_be_sentinel && sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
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
  return {meta.ns, meta.name, meta.uid, summary.attempt, TextMap(ParseJson(labels).value_or(Json()))};
}

ResourceStore::Decoder ResourceDecoder(ResourceViewOptions options) {
  return std::bind_front(DecodeResource, std::move(options));
}

}  // namespace spark_operator::controllers
