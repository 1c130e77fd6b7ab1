// Keeps a cache in step with one collection, by listing and watching.
#pragma once

#include <vector>

#include "operator/kube/cache.h"
#include "operator/kube/client.h"
#include "operator/kube/watcher.h"

namespace spark_operator::kube {

class Reflector {
 public:
  // `on_list` is called after each list, complete or failed.
  Reflector(Client* client, Collection collection, Decoder decode, Cache* cache, std::function<void()> on_list,
            Watcher watcher = Watcher());

  // Ends only after Stop. Errors are logged and retried.
  Task<void> Run();
  // After this, the reflector touches neither the cache nor `on_list`.
  void Stop() { interrupter_.Interrupt(); }
  // Makes a 403 stop the reflector and empty its part of the cache. For kinds whose RBAC rules are optional.
  void StopIfForbidden() { stop_if_forbidden_ = true; }

  bool synced() const { return synced_; }
  // Why the last request failed, or OK.
  const absl::Status& problem() const { return problem_; }
  absl::Status Liveness() const;

 private:
  Task<absl::Duration> ListPage(Watcher::Listing listing);
  Task<absl::Duration> WatchFrom(Watcher::Watching watching);
  bool stopped() const { return interrupter_.interrupted; }
  ObjectPtr Decode(const Json& object) const;
  void Report(const absl::Status& result, absl::Duration pause);

  Client* const client_;
  Collection collection_;
  const Decoder decode_;
  Cache* const cache_;
  const std::function<void()> on_list_;
  Watcher watcher_;
  std::vector<ObjectPtr> pages_;
  bool synced_ = false;
  bool stop_if_forbidden_ = false;
  absl::Status problem_;
  Interrupter interrupter_;
};

}  // namespace spark_operator::kube
