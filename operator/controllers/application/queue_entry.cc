#include "operator/controllers/application/queue_entry.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"

namespace spark_operator::controllers {
namespace {

bool HasDefaults(const ResourceView& application, const AttemptMemory* memory) {
  return memory != nullptr && memory->application_uid == application.meta.uid &&
         memory->attempt == application.attempt && memory->defaults_generation == application.meta.generation;
}

}  // namespace

absl::StatusOr<spark::DriverObjects> BuildAttempt(const ReconcileContext& context, const ResourceView& application,
                                                  const apis::ApplicationSpec& spec, const steps::Status& status,
                                                  const AttemptMemory* memory) {
  apis::AttemptIdentity who = application.Identity();
  who.raises = status.retries.raises;
  if (HasDefaults(application, memory)) who.defaults = memory->defaults;
  try {
    return spec.Build(who, context.options.read_template);
  } catch (const Json::exception& error) {
    // A spec that trips a bug must end alone, and must not take the queue with it.
    return absl::InternalError(absl::StrCat("spec: the operator failed on it with JSON error ", error.id));
  }
}

std::optional<Admission::Applicant> ReadApplicant(const ReconcileContext& context, const std::string& key,
                                                  const Admission::Applicant* known, bool measures) {
  const auto view = std::static_pointer_cast<const ResourceView>(context.applications.cache().Get(key));
  if (!view || view->IsIdleSentinel()) return std::nullopt;
  const auto spec = context.dialect->DecodeSpec(view->Spec());
  const steps::Status status = context.dialect->DecodeStatus(view->Status());
  steps::Application app = spec->policy();
  app.deleting = view->meta.deletion_time.has_value();
  std::vector<PodPtr> drivers = DriversOf(context.pods.cache(), key);
  std::erase_if(drivers, [&](const PodPtr& pod) {
    const steps::Driver& driver = pod->driver->observed;
    // The scheduler counts a pod until its phase is final, which is a moment after its containers have exited.
    const bool is_over = driver.pod.terminal() || (driver.pod.deletion && driver.pod.deletion->without_grace);
    return pod->driver->application_uid != view->meta.uid || (is_over && !driver.has_finalizer);
  });
  std::optional<steps::Ticket> ticket = steps::TicketFor(app, status, !drivers.empty());
  if (!ticket) return std::nullopt;
  ticket->created = view->stamped;
  ticket->arrival = view->arrival;
  ticket->name = view->meta.name;
  Admission::Applicant applicant = {*std::move(ticket), absl::StrCat(view->meta.uid, "/", status.attempt.id)};
  if (!measures) return applicant;

  // The spec may have been edited since the launch.
  if (!drivers.empty() && drivers.front()->driver->demand) {
    applicant.ticket.demand = *drivers.front()->driver->demand;
    return applicant;
  }
  const auto found = context.memories.find(key);
  const AttemptMemory* memory = found == context.memories.end() ? nullptr : &found->second;
  const steps::MemoryRaises& raises = status.retries.raises;
  applicant.measured_at = absl::StrCat(applicant.attempt, "/", view->meta.generation, "/", raises.driver, "/",
                                       raises.executors, HasDefaults(*view, memory) ? "/defaults" : "");
  if (known != nullptr && known->measured_at == applicant.measured_at) {
    applicant.ticket.demand = known->ticket.demand;
  } else if (const auto objects = BuildAttempt(context, *view, *spec, status, memory); objects.ok()) {
    applicant.ticket.demand = DemandOf(objects->requests);
  }
  return applicant;
}

}  // namespace spark_operator::controllers
