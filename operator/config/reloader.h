// Reloads the hot settings from a ConfigMap or a file.
#pragma once

#include <functional>
#include <optional>

#include "operator/config/config.h"
#include "operator/kube/store.h"
#include "operator/kube/watch_set.h"

namespace spark_operator::config {

struct ConfigMapView : kube::Object {
  StringMap data;
};

class Reloader {
 public:
  using Listener = std::function<void(const Config&)>;
  // `base` must name the operator's namespace.
  Reloader(const Executor& executor, kube::Client* client, Config base, Listener apply);

  // `apply` is not called until the overrides have been read, so that no namespace that they exclude is ever served.
  // Invalid overrides are ignored: the last good settings stay in force, which at the start are `base`.
  void Start();

  // Why the latest overrides are not in force, or OK.
  absl::Status Problem() const;
  absl::Status Liveness() const { return watch_.Liveness(); }

 private:
  Task<void> PollFile();
  void OnConfigMap();
  Task<void> ReadConfigMaps();
  void Load(const absl::StatusOr<StringMap>& overrides);

  const Executor executor_;
  const Config base_;
  const Listener apply_;
  kube::Store<ConfigMapView> maps_;
  kube::WatchSet watch_;
  std::optional<absl::StatusOr<StringMap>> last_seen_;
  absl::Status problem_;
};

}  // namespace spark_operator::config
