#include "operator/controllers/framework/event_recorder.h"

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {
namespace {

// client-go's ration for one object.
constexpr int kBurst = 25;
constexpr double kPerSecond = 1.0 / 300;
constexpr size_t kMaxRations = 4096;

}  // namespace

EventRecorder::EventRecorder(const Executor& executor, kube::Client* client, std::string component, int senders)
    : executor_(executor), client_(client), component_(std::move(component)), max_senders_(senders), idle_(executor) {}

StatusRecorder::Listener EventRecorder::ListenerFor(kube::Resource resource, Teller tell) {
  return [=, this](const kube::ObjectMeta& about, const steps::Status& before, const steps::Status& after) {
    if (!steps::EntriesSince(before, after).empty() || before.waiting.has_value() != after.waiting.has_value()) {
      postponed_.erase(about.uid);
    }
    for (steps::Notice& notice : tell(before, after)) Tell(resource, about, std::move(notice));
  };
}

void EventRecorder::Tell(const kube::Resource& resource, const kube::ObjectMeta& about, steps::Notice notice) {
  Event event = {resource, {.ns = about.ns, .name = about.name, .uid = about.uid}, std::move(notice)};
  if (event.notice.patience == absl::ZeroDuration()) return Enqueue(std::move(event));
  Spawn(executor_, Postpone(std::move(event), postponed_[about.uid] = ++tickets_));
}

Task<void> EventRecorder::Drain(absl::Duration limit) {
  if (senders_ > 0) co_await idle_.WaitAtMost(limit);
}

Task<void> EventRecorder::Postpone(Event event, uint64_t ticket) {
  co_await Sleep(event.notice.patience);
  const auto found = postponed_.find(event.about.uid);
  if (found == postponed_.end() || found->second != ticket) co_return;
  postponed_.erase(found);
  Enqueue(std::move(event));
}

void EventRecorder::Enqueue(Event event) {
  if (event.notice.may_flap) {
    if (rations_.size() >= kMaxRations) rations_.clear();
    if (!rations_.try_emplace(event.about.uid, kPerSecond, kBurst).first->second.TryTake(absl::Now())) return;
  }
  if (queue_.size() >= kMaxQueued) return ReportLoss("too many are waiting");
  queue_.push_back(std::move(event));
  if (senders_ == max_senders_) return;
  ++senders_;
  Spawn(executor_, SendQueued());
}

Task<void> EventRecorder::SendQueued() {
  while (!queue_.empty()) {
    Event event = std::move(queue_.front());
    queue_.pop_front();
    const absl::Status sent = co_await Send(std::move(event));
    if (!sent.ok() && !kube::HasCause(sent, "NamespaceTerminating")) ReportLoss(sent.message());
  }
  if (--senders_ == 0) idle_.NotifyAll();
}

// The name follows from the content, so a repeat finds its earlier self with no memory of it here.
Task<absl::Status> EventRecorder::Send(Event event) {
  const auto& [reason, message] = event.notice.cause;
  const std::string digest = Base36Digest(absl::StrCat(event.about.uid, "/", reason, "/", message)).substr(0, 16);
  const std::string name = AsObjectName(event.about.name, "." + digest);
  const std::string now = FormatTimestamp(absl::Now());
  Json body;
  body["metadata"]["name"] = name;
  Json& about = body["involvedObject"];
  about["apiVersion"] = event.resource.api_version;
  about["kind"] = event.resource.kind;
  about["namespace"] = event.about.ns;
  about["name"] = event.about.name;
  about["uid"] = event.about.uid;
  body["type"] = event.notice.is_warning ? "Warning" : "Normal";
  body["reason"] = reason;
  body["message"] = message;
  body["source"]["component"] = body["reportingComponent"] = component_;
  body["firstTimestamp"] = body["lastTimestamp"] = now;
  body["count"] = 1;
  const absl::Status created =
      (co_await client_->Create(kube::kEvents.Path(event.about.ns), body, nullptr, kube::MetadataOnly())).status();
  if (!kube::IsNameTaken(created)) co_return created;

  const std::string path = kube::kEvents.Path(event.about.ns, name);
  CO_ASSIGN_OR_RETURN(const Json earlier, co_await client_->Get(path));
  if (At(earlier, "involvedObject", "uid") != event.about.uid) co_return created;
  Json patch;
  patch["count"] = Integer(At(earlier, "count")).value_or(0) + 1;
  patch["lastTimestamp"] = now;
  co_return (co_await client_->Patch(path, kube::ReadMeta(earlier).version, std::move(patch))).status();
}

void EventRecorder::ReportLoss(std::string_view why) {
  if (complaints_.TryTake(absl::Now())) Log(LogLevel::kWarning, "dropping Events", {{"error", why}});
}

}  // namespace spark_operator::controllers
