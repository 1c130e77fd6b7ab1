#include "operator/controllers/application/policies/policies.h"

#include "absl/strings/str_cat.h"
#include "operator/apis/native/limits.h"
#include "operator/controllers/application/reconcile.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {

Json InheritedFields(const ApplicationContext& context, const ResourceView& application, const steps::Status& status) {
  Json inherited = apis::native::InheritedIn(application.policies_note);
  if (status.phase() == steps::Phase::kInitializing) {
    if (const auto policies = PoliciesFor(context.options.common, application); !policies.hold)
      inherited = policies.Inherited();
  }
  if (!inherited.is_object()) return nullptr;
  // The upstream CRDs prune the counts in status that these go by, so retries would never run out.
  if (!inherited.empty() && !application.status.empty() && !application.Status().contains("observedGeneration")) {
    for (const char* key : {"retryPolicy", "runLimits", "sizing"}) inherited.erase(key);
  }
  return inherited;
}

void ObservePolicies(const ApplicationContext& context, const ResourceView& application, steps::Application& app) {
  const apis::native::Policies policies = PoliciesFor(context.options.common, application);
  app.policy_hold = policies.hold;
  app.policies_are_noted = policies.hold || policies.Note() == application.policies_note;
  // A priority above the limit is refused, and must overtake nobody until then.
  app.priority = apis::native::PriorityWithinLimits(policies, app.priority);
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::NotePolicies request) {
  return PatchFinalizer(policies_.Note(), request.notes_admission);
}

void ApplicationReconcile::AnnotatePolicies(spark::DriverObjects& objects) {
  // The queue's gate and the chosen size come from outside the spec too.
  const std::string version =
      absl::StrCat(policies_.Version(), objects.gates_executors ? "gated" : "", SizingVersion(snapshot_.status));
  // The companions of an earlier try are replaced, as after an edit.
  if (std::exchange(Memory().policy_version, version) != version) Memory().companions_generation = 0;
  if (version.empty()) return;
  for (Json& each : objects.companions) each["metadata"]["annotations"][pods::kPolicyVersionAnnotation] = version;
  if (!policies_.Version().empty())
    objects.pod["metadata"]["annotations"][pods::kPoliciesAnnotation] = policies_.Note();
}

absl::StatusOr<spark::DriverObjects> ApplicationReconcile::ObjectsToFind() {
  if (Objects().ok() || (context_.options.common.policies == nullptr && application_->policies_note.empty()))
    return Objects();
  apis::AttemptIdentity who = apis::native::WithPolicies(application_->Identity(), apis::native::Policies::StandIn());
  return context_.BuildAs(who, *spec_);
}

}  // namespace spark_operator::controllers
