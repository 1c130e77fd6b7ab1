#include "operator/kube/transport/credentials.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "operator/base/files.h"
#include "operator/base/status.h"
#include "operator/telemetry/log.h"

namespace spark_operator::kube {
namespace {

constexpr absl::Duration kReloadInterval = absl::Minutes(1);

absl::StatusOr<std::string> Read(const DataOrFile& material) {
  if (material.file.empty()) return material.data;
  ASSIGN_OR_RETURN(std::string content, ReadFile(material.file));
  if (absl::StripAsciiWhitespace(content).empty()) return Invalid(material.file, " is empty");
  return content;
}

}  // namespace

Credentials::Credentials(const Executor& executor, ClusterConfig config)
    : config_(std::move(config)), identity_{.token = config_.token.data}, plugin_done_(executor) {}

absl::StatusOr<std::unique_ptr<Credentials>> Credentials::Create(const Executor& executor, ClusterConfig config,
                                                                 absl::Time now) {
  // As in client-go, a static token or key takes precedence over the exec plugin.
  if (!(config.token.data + config.token.file + config.key.data + config.key.file).empty()) config.exec.reset();
  std::unique_ptr<Credentials> credentials(new Credentials(executor, std::move(config)));
  RETURN_IF_ERROR(credentials->ReloadToken());
  RETURN_IF_ERROR(credentials->ReloadTls());
  credentials->reload_at_ = now + kReloadInterval;
  return credentials;
}

Task<absl::StatusOr<Identity>> Credentials::Current(absl::Time now, absl::Time wall_time) {
  if (config_.exec && wall_time >= from_plugin_.expires) CO_RETURN_IF_ERROR(co_await RefreshFromPlugin());
  if (now >= reload_at_) {
    reload_at_ = now + kReloadInterval;
    for (const absl::Status& reload : {ReloadToken(), ReloadTls()}) {
      if (!reload.ok()) Log(LogLevel::kWarning, "keeping the previous credentials", {{"error", reload.message()}});
    }
  }
  co_return identity_;
}

void Credentials::Rejected(const Identity& identity) {
  if (identity != identity_) return;
  reload_at_ = absl::InfinitePast();
  from_plugin_.expires = absl::InfinitePast();
}

absl::Status Credentials::ReloadToken() {
  const absl::StatusOr<std::string> text = config_.exec ? from_plugin_.token : Read(config_.token);
  if (!text.ok()) return Within("token", text.status());
  const std::string_view token = absl::StripAsciiWhitespace(*text);
  if (!std::ranges::all_of(token, absl::ascii_isprint))
    return Invalid("token: has a line break or a control character");
  identity_.token = token;
  return absl::OkStatus();
}

absl::Status Credentials::ReloadTls() {
  TlsMaterial material{.certificate = from_plugin_.certificate, .key = from_plugin_.key};
  ASSIGN_OR_RETURN(material.authority, Read(config_.authority));
  if (!config_.exec) {
    ASSIGN_OR_RETURN(material.certificate, Read(config_.certificate));
    ASSIGN_OR_RETURN(material.key, Read(config_.key));
  }
  if (identity_.tls && material == material_) return absl::OkStatus();
  ASSIGN_OR_RETURN(identity_.tls, MakeTlsContext(material, /*verify=*/!config_.skip_tls_verify));
  material_ = std::move(material);
  return absl::OkStatus();
}

Task<absl::Status> Credentials::RefreshFromPlugin() {
  if (plugin_running_) {
    co_await plugin_done_.Wait();
    co_return plugin_result_;
  }
  plugin_running_ = true;
  const auto result = std::make_shared<absl::StatusOr<ExecCredential>>();
  std::function<void()> run = [result, plugin = *config_.exec] { *result = RunExecPlugin(plugin, plugin.timeout); };
  co_await RunBlocking(std::move(run));
  plugin_result_ = result->status();
  if (result->ok()) {
    from_plugin_ = **result;
    plugin_result_.Update(ReloadToken());
    plugin_result_.Update(ReloadTls());
    if (!plugin_result_.ok()) from_plugin_.expires = absl::InfinitePast();
  }
  plugin_running_ = false;
  plugin_done_.NotifyAll();
  co_return plugin_result_;
}

}  // namespace spark_operator::kube
