// Deletes the sizing histories that no run has been added to for long.
#pragma once

#include "operator/controllers/framework/clock.h"
#include "operator/kube/watch_set.h"

namespace spark_operator::controllers {

class HistoryExpiry {
 public:
  HistoryExpiry(kube::Client* client, Clock clock, absl::Duration retention)
      : client_(client), clock_(std::move(clock)), retention_(retention) {}

  void Watch(const kube::Namespaces& namespaces) { namespaces_ = namespaces; }
  // For the leader. It never ends.
  Task<void> Run();

 private:
  Task<absl::Status> Sweep(std::string ns);

  kube::Client* const client_;
  const Clock clock_;
  const absl::Duration retention_;
  kube::Namespaces namespaces_;
};

}  // namespace spark_operator::controllers
