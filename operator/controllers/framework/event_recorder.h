// Kubernetes Events, as a best effort: posting never waits, and one that cannot be sent is dropped.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "operator/controllers/framework/status_recorder.h"
#include "operator/kube/client.h"
#include "steps/events.h"

namespace spark_operator::controllers {

class EventRecorder {
 public:
  static constexpr size_t kMaxQueued = 1000;

  // `client` should have connections of its own, so that slow Events hold up no reconcile. With fewer `senders`
  // than the reconciles have requests in flight, a long burst would outrun its Events.
  EventRecorder(const Executor& executor, kube::Client* client, std::string component, int senders);

  using Teller = std::vector<steps::Notice> (*)(const steps::Status& before, const steps::Status& after);
  StatusRecorder::Listener ListenerFor(kube::Resource resource, Teller tell);

  void Tell(const kube::Resource& resource, const kube::ObjectMeta& about, steps::Notice notice);

  // Ends when all that is queued has been sent, or after `limit`.
  Task<void> Drain(absl::Duration limit);

 private:
  struct Event {
    kube::Resource resource;
    kube::ObjectMeta about;
    steps::Notice notice;
  };

  Task<void> Postpone(Event event, uint64_t ticket);
  void Enqueue(Event event);
  Task<void> SendQueued();
  Task<absl::Status> Send(Event event);
  void ReportLoss(std::string_view why);

  const Executor executor_;
  kube::Client* const client_;
  const std::string component_;
  const int max_senders_;
  std::deque<Event> queue_;
  int senders_ = 0;
  Waiters idle_;
  absl::flat_hash_map<std::string, uint64_t> postponed_;  // By uid, the ticket that is still good.
  uint64_t tickets_ = 0;
  absl::flat_hash_map<std::string, kube::TokenBucket> rations_;  // By uid.
  kube::TokenBucket complaints_{1.0 / 60, 1};
};

}  // namespace spark_operator::controllers
