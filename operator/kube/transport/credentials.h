// The current token and TLS material, kept fresh as files rotate and plugin credentials expire.
#pragma once

#include <memory>
#include <string>

#include "operator/async/task.h"
#include "operator/kube/transport/cluster_config.h"
#include "operator/kube/transport/exec_plugin.h"
#include "operator/kube/transport/tls_context.h"

namespace spark_operator::kube {

struct Identity {
  std::string token;
  // The same pointer for as long as the certificates stay the same.
  std::shared_ptr<TlsContext> tls;

  bool operator==(const Identity&) const = default;
};

class Credentials {
 public:
  // Reads the files once, so that a wrong one is an error at startup.
  static absl::StatusOr<std::unique_ptr<Credentials>> Create(const Executor& executor, ClusterConfig config,
                                                             absl::Time now);

  // Rereads the files each minute, keeping the last good values if that fails.
  // Runs the exec plugin when its credential is missing or expired, once for all who wait.
  // `now` is steady. The plugin's expiry goes by this machine's `wall_time`.
  Task<absl::StatusOr<Identity>> Current(absl::Time now, absl::Time wall_time);

  // The server did not accept this identity, so look for a newer one at the next call.
  void Rejected(const Identity& identity);

 private:
  Credentials(const Executor& executor, ClusterConfig config);
  absl::Status ReloadToken();
  absl::Status ReloadTls();
  Task<absl::Status> RefreshFromPlugin();

  const ClusterConfig config_;
  Identity identity_;
  TlsMaterial material_;
  absl::Time reload_at_;

  ExecCredential from_plugin_{.expires = absl::InfinitePast()};
  bool plugin_running_ = false;
  absl::Status plugin_result_;
  Waiters plugin_done_;
};

}  // namespace spark_operator::kube
