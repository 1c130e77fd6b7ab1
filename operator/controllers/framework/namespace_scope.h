// Which namespaces are in scope: those on a list, and those that a label selector matches.
#pragma once

#include <functional>
#include <optional>

#include "operator/kube/store.h"
#include "operator/kube/watch_set.h"

namespace spark_operator::controllers {

class NamespaceScope {
 public:
  using Listener = std::function<void(const kube::Namespaces&)>;
  NamespaceScope(const Executor& executor, kube::Client* client, Listener on_change)
      : executor_(executor), client_(client), on_change_(std::move(on_change)) {}

  // An empty selector matches none. Until a new selector's list arrives, what the last one matched stays.
  void Set(const kube::Namespaces& listed, const LabelSelector& selector);

  // Why the namespaces cannot be listed or watched, or OK.
  absl::Status Problem() const { return watch_ ? watch_->Problem("") : absl::OkStatus(); }
  absl::Status Liveness() const { return watch_ ? watch_->Liveness() : absl::OkStatus(); }

 private:
  void Publish();

  const Executor executor_;
  kube::Client* const client_;
  const Listener on_change_;
  kube::Namespaces listed_;
  std::string selector_;
  kube::Namespaces selected_;
  std::optional<kube::Namespaces> published_;
  std::optional<kube::Store<kube::Object>> store_;
  std::optional<kube::WatchSet> watch_;
};

}  // namespace spark_operator::controllers
