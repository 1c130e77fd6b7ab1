// Where the API server is, and how to prove who we are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "operator/base/json.h"
#include "operator/kube/transport/url.h"

namespace spark_operator::kube {

// Content that is either given, or read from a file that may rotate. The file wins where both are set.
struct DataOrFile {
  std::string data;
  std::string file;
};

struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  StringMap env;
  std::string install_hint;
  std::string exec_info;        // The value of KUBERNETES_EXEC_INFO.
  bool is_interactive = false;  // It gets our standard input, which is a terminal.
  absl::Duration timeout = absl::Seconds(30);
};

struct ClusterConfig {
  Url server;
  std::optional<Url> proxy;
  std::string tls_server_name;
  bool skip_tls_verify = false;
  DataOrFile authority;  // Empty means the system's certificate authorities.
  DataOrFile token;
  DataOrFile certificate;
  DataOrFile key;
  std::optional<ExecPlugin> exec;
  std::string default_namespace = "default";
};

}  // namespace spark_operator::kube
