#include "operator/kube/transport/exec_plugin.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <nlohmann/json.hpp>

#include "absl/cleanup/cleanup.h"
#include "operator/async/host.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"

namespace spark_operator::kube {
namespace {

constexpr size_t kMaxOutputBytes = 1 << 20;

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

absl::StatusOr<pid_t> Start(const ExecPlugin& plugin, int output) {
  std::vector<std::string> arguments = plugin.args;
  arguments.insert(arguments.begin(), plugin.command);
  StringMap variables = plugin.env;
  variables["KUBERNETES_EXEC_INFO"] = plugin.exec_info;
  variables.merge(ProcessEnvironment());
  std::vector<std::string> environment;
  for (const auto& [name, value] : variables) environment.push_back(absl::StrCat(name, "=", value));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (!plugin.is_interactive) posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  // Asio's sockets would otherwise stay open in the plugin.
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0].c_str(), &files, nullptr, Pointers(arguments).data(),
                                 Pointers(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error == 0) return child;
  return absl::ErrnoToStatus(
      error, plugin.install_hint.empty() ? "cannot start" : "cannot start (" + plugin.install_hint + ")");
}

// Ends when the child does, even if something that it left running still holds the pipe.
absl::StatusOr<std::string> Collect(pid_t child, int pipe, absl::Time deadline) {
  std::string output;
  std::array<char, 4096> buffer;
  pollfd readable = {.fd = pipe, .events = POLLIN};
  int status = 0;
  bool ended = false;
  while (SteadyNow() < deadline && output.size() <= kMaxOutputBytes) {
    if (poll(&readable, 1, ended ? 0 : 10) > 0) {
      const ssize_t count = read(pipe, buffer.data(), buffer.size());
      if (count > 0) output.append(buffer.data(), count);
      if (count == 0) readable.fd = -1;
    } else if (!ended) {
      ended = waitpid(child, &status, WNOHANG) != 0;
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
      return output;
    } else {
      return absl::UnavailableError(WIFEXITED(status) ? absl::StrCat("exited with code ", WEXITSTATUS(status))
                                                      : "was killed");
    }
  }
  if (!ended) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  return absl::UnavailableError(output.size() > kMaxOutputBytes ? "printed more than 1 MiB" : "did not finish in time");
}

absl::StatusOr<ExecCredential> Run(const ExecPlugin& plugin, absl::Duration timeout) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "pipe");
  const absl::Cleanup close_reader = [&] { close(ends[0]); };
  const absl::StatusOr<pid_t> child = Start(plugin, ends[1]);
  close(ends[1]);
  RETURN_IF_ERROR(child.status());
  ASSIGN_OR_RETURN(const std::string output, Collect(*child, ends[0], SteadyNow() + timeout));
  ASSIGN_OR_RETURN(const Json reply, ParseJson(output));
  if (Text(At(reply, "apiVersion")) != plugin.api_version) return Invalid("its apiVersion is not ", plugin.api_version);
  const Json& status = At(reply, "status");
  ExecCredential credential{.token = Text(At(status, "token")),
                            .certificate = Text(At(status, "clientCertificateData")),
                            .key = Text(At(status, "clientKeyData")),
                            .expires = Timestamp(At(status, "expirationTimestamp")).value_or(absl::InfiniteFuture())};
  if (credential.certificate.empty() != credential.key.empty() || (credential.token + credential.key).empty()) {
    return Invalid("it gave neither a token nor a certificate with its key");
  }
  return credential;
}

}  // namespace

absl::StatusOr<ExecCredential> RunExecPlugin(const ExecPlugin& plugin, absl::Duration timeout) {
  auto credential = Run(plugin, timeout);
  if (credential.ok()) return credential;
  return absl::UnavailableError(absl::StrCat("exec plugin ", plugin.command, ": ", credential.status().message()));
}

}  // namespace spark_operator::kube
