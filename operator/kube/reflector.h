// Keeps a cache in step with one collection, by listing and watching.
#pragma once

#include <vector>

#include "absl/random/random.h"
#include "operator/kube/cache.h"
#include "operator/kube/client.h"
#include "operator/kube/watcher.h"

namespace spark_operator::kube {

class Reflector {
 public:
  // `on_sync` is called after each complete list.
  Reflector(Client* client, Collection collection, Decoder decode, Cache* cache, std::function<void()> on_sync,
            Watcher watcher = Watcher());

  // Never ends. Errors are logged and retried.
  Task<void> Run();

  bool synced() const { return synced_; }
  // Why the last request failed, or OK.
  const absl::Status& problem() const { return problem_; }

 private:
  Task<absl::Duration> ListPage(Watcher::Listing listing);
  Task<absl::Duration> WatchFrom(std::string version);
  ObjectPtr Decode(const Json& object) const;
  void Report(const absl::Status& result, absl::Duration pause);

  Client* const client_;
  const Collection collection_;
  const Decoder decode_;
  Cache* const cache_;
  const std::function<void()> on_sync_;
  Watcher watcher_;
  std::vector<ObjectPtr> pages_;
  bool synced_ = false;
  absl::Status problem_;
  absl::InsecureBitGen random_;
};

}  // namespace spark_operator::kube
