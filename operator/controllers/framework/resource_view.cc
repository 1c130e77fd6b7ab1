#include "operator/controllers/framework/resource_view.h"

#include <nlohmann/json.hpp>

#include "operator/pods/annotations.h"
#include "sentinel/health.h"

namespace spark_operator::controllers {

ResourcePtr DecodeResource(const ResourceViewOptions& options, const Json& object, const ResourceView* previous) {
  auto view = std::make_shared<ResourceView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Text(At(object, "spec"));
  if (const std::string& status = Text(At(object, "status")); status != "{}") view->status = status;
  if (options.keeps_labels) view->labels = Dump(At(object, "metadata", "labels"));
  view->adopted = Text(At(object, "metadata", "annotations", pods::kAdoptedAnnotation));
  view->arrival = Text(At(object, "metadata", "annotations", pods::kArrivalAnnotation));
  // Until our first write, the resourceVersion is still the first one.
  const bool is_untouched = view->status.empty() && !view->meta.HasFinalizer(options.finalizer);
  if (view->arrival.empty() && is_untouched) view->arrival = view->meta.version;
  view->summary = options.summarize(ParseJson(view->status, {&options.unsummarized}).value_or(Json()));
  if (previous != nullptr && previous->meta.uid == view->meta.uid) {
    view->creation_timestamp = previous->creation_timestamp;
    view->created = previous->created;
  } else {
    // The server's timestamp has whole seconds, and the first sight of the resource gives the rest.
    view->creation_timestamp = Timestamp(At(object, "metadata", "creationTimestamp")).value_or(options.clock.Now());
    view->created = std::min(options.clock.Now(), view->creation_timestamp + absl::Seconds(1));
  }
  view->has_sentinel_label =
      options.may_be_sentinel && sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
  return view;
}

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

ResourceStore::ResourceStore(kube::Client* client, kube::Resource resource, ResourceViewOptions options,
                             LabelSelector selector)
    : Store(client, resource, std::bind_front(DecodeResource, std::move(options)), std::move(selector),
            {{"metadata", {{"managedFields"}}},
             {.key = "spec", .keeps_text = true},
             {.key = "status", .keeps_text = true}}) {}

}  // namespace spark_operator::controllers
