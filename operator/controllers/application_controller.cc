#include "operator/controllers/application_controller.h"

#include "operator/telemetry/log.h"

namespace spark_operator::controllers {

ApplicationController::ApplicationController(const Executor& executor, const apis::Dialect* dialect,
                                             kube::Client* client, const ControllerOptions& options)
    : executor_(executor),
      context_(dialect, client, options),
      dispatcher_(executor, options.parallelism, std::bind_front(Reconcile, &context_)),
      synced_(executor) {
  for (kube::Store* store : {&context_.applications, &context_.pods}) {
    for (const std::string& ns : options.namespaces) {
      reflectors_.emplace_back(client, store->In(ns), store->decoder(), &store->cache(),
                               [this] { synced_.NotifyAll(); });
    }
  }
  context_.applications.cache().SetListener(std::bind_front(&ApplicationController::OnApplication, this));
  context_.pods.cache().SetListener([this](const kube::Object* before, const kube::Object* after) {
    OnPod(static_cast<const PodView*>(before), static_cast<const PodView*>(after));
  });
}

Task<void> ApplicationController::Run() {
  for (kube::Reflector& reflector : reflectors_) Spawn(executor_, reflector.Run());
  while (!stopping_ && !Readiness().ok()) co_await synced_.Wait();
  if (!stopping_) Log(LogLevel::kInfo, "ready");
  co_await dispatcher_.Run();
}

void ApplicationController::Stop(absl::Duration grace) {
  stopping_ = true;
  synced_.NotifyAll();
  dispatcher_.Stop(grace);
}

absl::Status ApplicationController::Readiness() const {
  if (stopping_) return absl::UnavailableError("stopping");
  for (const kube::Reflector& reflector : reflectors_) {
    if (!reflector.synced()) return reflector.problem().ok() ? absl::UnavailableError("starting") : reflector.problem();
  }
  return absl::OkStatus();
}

void ApplicationController::OnApplication(const kube::Object* before, const kube::Object* after) {
  const auto& application = static_cast<const ResourceView&>(after != nullptr ? *after : *before);
  if (after == nullptr && !context_.options.selector.text().empty())
    context_.departed[before->meta.key()] = before->meta.uid;
  const bool awaits_launch = application.status.empty() && !application.meta.deletion_time;
  dispatcher_.Add(application.meta.key(), awaits_launch ? kube::Lane::kBulk : kube::Lane::kUrgent);
}

void ApplicationController::OnPod(const PodView* before, const PodView* after) {
  for (const PodView* pod : {before, after}) {
    if (pod != nullptr && pod->driver) dispatcher_.Add(pod->driver->application_key, kube::Lane::kUrgent);
  }
  // Of an executor's many changes, only the count of ready ones matters.
  if ((before != nullptr && before->ready) == (after != nullptr && after->ready)) return;
  for (const kube::ObjectPtr& pod :
       context_.pods.cache().Find(DriversOfRun((after != nullptr ? after : before)->run))) {
    dispatcher_.Add(static_cast<const PodView&>(*pod).driver->application_key, kube::Lane::kUrgent);
  }
}

}  // namespace spark_operator::controllers
