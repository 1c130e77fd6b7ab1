#include "operator/controllers/framework/control_loop.h"

#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"
#include "sentinel/health.h"

namespace spark_operator::controllers {
namespace {

// Within the time for which a new owner puts finalizers back, should we free what is now its own.
constexpr absl::Duration kRemovalsKeptFor = absl::Minutes(1);

}  // namespace

ControlLoop::ControlLoop(const Executor& executor, kube::Client* client, Parts parts)
    : executor_(executor),
      parts_(std::move(parts)),
      resources_(*parts_.sources.front().store),
      watches_(executor, client, parts_.sources, [this] { CheckReadiness(); }),
      dispatcher_(executor, parts_.parallelism, std::bind_front(&ControlLoop::Work, this),
                  std::bind_front(&ControlLoop::ReportFailure, this)),
      sentinels_(executor, client, &resources_) {
  metrics::CountReconcileErrors(parts_.kind, 0);
}

// A key with no name stands for its namespace, which so gets the queue's retries and waits for the lead.
void ControlLoop::Watch(const kube::Namespaces& namespaces) {
  has_scope_ = true;
  for (const std::string& ns : watches_.Watch(namespaces)) Add(kube::Key(ns, ""), kube::Lane::kUrgent);
  CheckReadiness();
}

void ControlLoop::Add(const std::string& key, kube::Lane lane) {
  if (leading_) return dispatcher_.Add(key, lane);
  ForgetOldRemovals();
  if (!Find(key)) removals_.emplace_back(absl::Now(), key);
}

void ControlLoop::CatchUp(const std::string& key) {
  // Work must see a sentinel.
  if (const ResourcePtr resource = Find(key); !resource || !resource->IsIdleSentinel()) dispatcher_.CatchUp(key);
}

void ControlLoop::ForgetOldRemovals() {
  for (; !removals_.empty() && removals_.front().first < absl::Now() - kRemovalsKeptFor; removals_.pop_front()) {
    parts_.forget(removals_.front().second);
  }
}

Task<void> ControlLoop::Lead() {
  ForgetOldRemovals();
  leading_ = true;
  watches_.ListAgain();
  for (const auto& [when, key] : std::exchange(removals_, {})) Add(key, kube::Lane::kUrgent);
  Spawn(executor_, sentinels_.Run());
  co_await dispatcher_.Run();
}

void ControlLoop::Stop(absl::Duration grace) {
  sentinels_.Stop();
  dispatcher_.Stop(grace);
}

Task<absl::StatusOr<absl::Time>> ControlLoop::Work(std::string key) {
  const std::string ns = kube::SplitKey(key).first;
  if (key == kube::Key(ns, "")) co_return co_await Leave(ns);
  const ResourcePtr resource = Find(key);
  if (const absl::Status listed = watches_.Listed(ns); !listed.ok()) {
    // The list brings back every key but those of what has gone.
    if (!resource && Covers(ns) && kube::HttpCode(listed) != 403) co_return absl::Now() + absl::Seconds(1);
    sentinels_.Reconciled(key, nullptr);
    parts_.forget(key);
    co_return absl::InfiniteFuture();
  }
  sentinels_.Reconciled(key, resource.get());
  const absl::Time began = absl::Now();
  const absl::StatusOr<absl::Time> again = co_await parts_.reconcile(key);
  metrics::ObserveReconcile(parts_.kind, absl::Now() - began);
  co_return again;
}

Task<absl::StatusOr<absl::Time>> ControlLoop::Leave(std::string ns) {
  if (Covers(ns)) co_return absl::InfiniteFuture();
  if (dispatcher_.RunningWithPrefix(kube::Key(ns, "")) > 1) co_return absl::Now() + absl::Milliseconds(50);
  watches_.Evict();  // What the last reconciles' replies brought back.
  if (parts_.leave) CO_RETURN_IF_ERROR(co_await parts_.leave(ns));
  co_return absl::InfiniteFuture();
}

void ControlLoop::ReportFailure(const std::string& key, const absl::Status& error) const {
  const auto [ns, name] = kube::SplitKey(key);
  const ResourcePtr resource = Find(key);
  metrics::CountReconcileErrors(parts_.kind, 1);
  LogAbout({parts_.kind, ns, name, resource ? resource->attempt : 0}, LogLevel::kWarning,
           "reconcile failed, will retry", {{"error", error.message()}});
}

absl::Status ControlLoop::Readiness() const {
  if (ready_) return absl::OkStatus();
  if (!has_scope_) return absl::UnavailableError("starting");
  absl::Status refusal;
  bool serves_one = false;
  for (const std::string& ns : watches_.watched()) {
    absl::Status listed = watches_.Listed(ns);
    if (!listed.ok() && kube::HttpCode(listed) != 403) return listed;
    serves_one = serves_one || listed.ok();
    refusal.Update(listed);
  }
  return serves_one ? absl::OkStatus() : refusal;
}

void ControlLoop::CheckReadiness() {
  if (ready_ || !Readiness().ok()) return;
  ready_ = true;
  if (on_ready_) on_ready_();
}

absl::Status ControlLoop::Liveness() const {
  RETURN_IF_ERROR(Within(parts_.kind, sentinels_.health().Health()));
  RETURN_IF_ERROR(watches_.Liveness());
  return sentinel::Liveness(dispatcher_.BusySince(), absl::Now());
}

metrics::ControllerReadings ControlLoop::Readings() const {
  const kube::WorkQueue::Backlog backlog = dispatcher_.backlog();
  metrics::ControllerReadings readings = {.kind = parts_.kind,
                                          .by_state = {{"New", 0}},
                                          .queue_depth = backlog.depth,
                                          .queue_age = backlog.age,
                                          .sentinels = sentinels_.health().size(),
                                          .missed_sentinels = sentinels_.health().missed()};
  for (const kube::ObjectPtr& object : resources_.cache().List("")) {
    const auto& resource = static_cast<const ResourceView&>(*object);
    if (!resource.IsIdleSentinel()) ++readings.by_state[resource.state.empty() ? "New" : resource.state];
  }
  for (const std::string& ns : watches_.watched()) {
    ++readings.watched_namespaces;
    if (!watches_.Problem(ns).ok()) ++readings.failing_namespaces;
  }
  return readings;
}

ResourcePtr ControlLoop::Find(std::string_view key) const {
  return std::static_pointer_cast<const ResourceView>(resources_.cache().Get(key));
}

}  // namespace spark_operator::controllers
