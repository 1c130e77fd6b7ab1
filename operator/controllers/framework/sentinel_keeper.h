// Touches the sentinels of one kind when the health manager says so.
#pragma once

#include <string>

#include "operator/controllers/framework/resource_view.h"
#include "operator/kube/store.h"
#include "sentinel/health_manager.h"

namespace spark_operator::controllers {

class SentinelKeeper {
 public:
  SentinelKeeper(const Executor& executor, kube::Client* client, const ResourceStore* resources)
      : client_(client), resources_(resources), changed_(executor) {}

  // Call it from a worker, with what the cache holds under that key.
  void Reconciled(const std::string& key, const ResourceView* resource);
  void SetDelay(absl::Duration delay);

  // Ends after Stop.
  Task<void> Run();
  void Stop();

  const sentinel::HealthManager& health() const { return health_; }

 private:
  Task<absl::StatusOr<sentinel::Revision>> Touch(std::string key);

  kube::Client* const client_;
  const ResourceStore* const resources_;
  sentinel::HealthManager health_;
  Waiters changed_;
  bool stopped_ = false;
};

}  // namespace spark_operator::controllers
