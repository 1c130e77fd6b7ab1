#include "operator/controllers/application/leftovers.h"

#include "operator/base/status.h"

namespace spark_operator::controllers {
namespace {

bool HasUid(const kube::ObjectPtr& object, std::string_view uid) { return object && object->meta.uid == uid; }

Task<absl::Status> TakeOff(kube::Store* store, kube::ObjectPtr object, std::string finalizer) {
  if (!object->meta.HasFinalizer(finalizer)) co_return absl::OkStatus();
  co_return (co_await store->SetFinalizer(object, finalizer, false)).status();
}

}  // namespace

Task<absl::Status> ReleaseAbandoned(ReconcileContext* context, std::string ns, std::string name) {
  const std::string key = kube::Key(ns, name);
  kube::Store& applications = context->applications;
  const auto is_in_scope = [&](std::string_view uid) { return HasUid(applications.cache().Get(key), uid); };
  const std::string departed_uid = context->departed.contains(key) ? context->departed[key] : "";
  std::vector<PodPtr> drivers = DriversOf(context->pods.cache(), key);
  std::erase_if(drivers, [&](const PodPtr& pod) {
    return !pod->driver->observed.has_finalizer || is_in_scope(pod->driver->application_uid);
  });
  if (drivers.empty() && departed_uid.empty()) co_return absl::OkStatus();

  CO_ASSIGN_OR_RETURN(const kube::ObjectPtr live, co_await applications.Read(ns, name));
  const bool has_left = HasUid(live, departed_uid) && !is_in_scope(departed_uid);
  for (const PodPtr& pod : drivers) {
    // An owner that exists and was never in our scope is another instance's.
    if (HasUid(live, pod->driver->application_uid) && !has_left) continue;
    CO_RETURN_IF_ERROR(co_await TakeOff(&context->pods, pod, kOutcomeFinalizer));
  }
  if (has_left)
    CO_RETURN_IF_ERROR(co_await TakeOff(&applications, live, std::string(context->dialect->names().finalizer)));
  if (const auto found = context->departed.find(key);
      found != context->departed.end() && found->second == departed_uid) {
    context->departed.erase(found);
  }
  co_return absl::OkStatus();
}

Task<absl::Status> FinishDeletions(ReconcileContext* context, std::string application_key) {
  const kube::ObjectPtr application = context->applications.cache().Get(application_key);
  for (const PodPtr& pod : DriversOf(context->pods.cache(), application_key)) {
    if (!pod->meta.IsGone() || !HasUid(application, pod->driver->application_uid)) continue;
    CO_RETURN_IF_ERROR((co_await context->pods.Delete(pod)).status());
  }
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
