#include "operator/kube/transport/kubeconfig.h"

#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "operator/base/files.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/kube/transport/proxy.h"

namespace spark_operator::kube {
namespace {

namespace fs = std::filesystem;

struct File {
  std::string path;
  Json content;
};

// One named cluster, user or context.
struct Section {
  const Json* fields;
  fs::path folder;
  std::string origin;

  const Json& operator[](std::string_view field) const { return At(*fields, field); }
  std::string Resolve(const std::string& path) const { return path.empty() ? "" : (folder / path).string(); }
  absl::Status Error(std::string_view field, std::string_view problem) const {
    return Invalid(origin, ": ", field, ": ", problem);
  }
};

// YAML reads a name such as 123 as a number.
std::string Word(const Json& value) {
  return value.is_primitive() && !value.is_string() && !value.is_null() ? Dump(value) : Text(value);
}

std::string Describe(const std::vector<File>& files) {
  return "kubeconfig " + absl::StrJoin(files, ":", [](std::string* out, const File& file) { *out += file.path; });
}

absl::StatusOr<Section> FindSection(const std::vector<File>& files, const std::string& kind, const std::string& name) {
  for (const File& file : files) {
    for (const Json& entry : Items(At(file.content, kind + "s"))) {
      if (Word(At(entry, "name")) != name) continue;
      return Section{&At(entry, kind), fs::absolute(file.path).parent_path(),
                     absl::StrCat("kubeconfig ", file.path, ": ", kind, " \"", name, "\"")};
    }
  }
  return Invalid(Describe(files), ": there is no ", kind, " named \"", name, "\"");
}

absl::StatusOr<DataOrFile> ReadDataOrFile(const Section& section, const std::string& field) {
  DataOrFile material;
  if (!absl::Base64Unescape(Word(section[field + "-data"]), &material.data)) {
    return section.Error(field + "-data", "not base64");
  }
  if (material.data.empty()) material.file = section.Resolve(Word(section[field]));
  if (!material.file.empty()) {
    if (const auto content = ReadFile(material.file); !content.ok()) {
      return section.Error(field, content.status().message());
    }
  }
  return material;
}

absl::Status ReadCluster(const Section& cluster, ClusterConfig& config) {
  ASSIGN_OR_RETURN(config.authority, ReadDataOrFile(cluster, "certificate-authority"));
  const auto server = ParseUrl(Text(cluster["server"]), "https");
  if (!server.ok()) return cluster.Error("server", server.status().message());
  if (server->scheme != "https" && server->scheme != "http") return cluster.Error("server", "must be https or http");
  config.server = *server;
  config.tls_server_name = Text(cluster["tls-server-name"]);
  config.skip_tls_verify = IsTrue(cluster["insecure-skip-tls-verify"]);
  if (config.skip_tls_verify && !(config.authority.data + config.authority.file).empty()) {
    return cluster.Error("insecure-skip-tls-verify", "contradicts certificate-authority");
  }
  if (const std::string& text = Text(cluster["proxy-url"]); !text.empty()) {
    const auto proxy = ParseProxy(text);
    if (!proxy.ok()) return cluster.Error("proxy-url", proxy.status().message());
    config.proxy = *proxy;
  }
  return absl::OkStatus();
}

Json ClusterInfo(const Section& cluster, const DataOrFile& authority) {
  Json info = Json::object();
  for (const char* field : {"server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url"}) {
    if (!cluster[field].is_null()) info[field] = cluster[field];
  }
  const std::string pem = authority.file.empty() ? authority.data : ReadFile(authority.file).value_or("");
  if (!pem.empty()) info["certificate-authority-data"] = absl::Base64Escape(pem);
  for (const Json& extension : Items(cluster["extensions"])) {
    if (At(extension, "name") == "client.authentication.k8s.io/exec") info["config"] = At(extension, "extension");
  }
  return info;
}

absl::StatusOr<bool> IsInteractive(const Section& user, Caller caller) {
  const std::string mode = Word(At(user["exec"], "interactiveMode"));
  if (mode == "Always" && caller != Caller::kCommandInTerminal) {
    return user.Error("exec.interactiveMode", caller == Caller::kOperator
                                                  ? "an operator has no terminal"
                                                  : "is Always, but standard input is not a terminal that it can use");
  }
  if (caller != Caller::kOperator && !mode.empty() && mode != "Never" && mode != "IfAvailable" && mode != "Always")
    return user.Error("exec.interactiveMode", "must be Never, IfAvailable or Always");
  return caller == Caller::kCommandInTerminal && mode != "Never";
}

absl::StatusOr<ExecPlugin> ReadExec(const Section& user, const Section& cluster, const DataOrFile& authority,
                                    Caller caller) {
  const Json& exec = user["exec"];
  ExecPlugin plugin{.api_version = Text(At(exec, "apiVersion")),
                    .command = Word(At(exec, "command")),
                    .install_hint = Text(At(exec, "installHint"))};
  if (plugin.api_version != "client.authentication.k8s.io/v1" &&
      plugin.api_version != "client.authentication.k8s.io/v1beta1") {
    return user.Error("exec.apiVersion", "must be client.authentication.k8s.io/v1 or v1beta1");
  }
  if (plugin.command.empty()) return user.Error("exec.command", "missing");
  ASSIGN_OR_RETURN(plugin.is_interactive, IsInteractive(user, caller));
  // A login in a browser needs no terminal, and is as slow.
  if (caller == Caller::kCommand || caller == Caller::kCommandInTerminal) plugin.timeout = absl::InfiniteDuration();
  if (plugin.command.contains('/')) plugin.command = user.Resolve(plugin.command);
  for (const Json& arg : Items(At(exec, "args"))) plugin.args.push_back(Word(arg));
  for (const Json& pair : Items(At(exec, "env"))) plugin.env[Word(At(pair, "name"))] = Word(At(pair, "value"));

  Json info = {{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}};
  info["spec"]["interactive"] = plugin.is_interactive;
  if (IsTrue(At(exec, "provideClusterInfo"))) info["spec"]["cluster"] = ClusterInfo(cluster, authority);
  plugin.exec_info = Dump(info);
  return plugin;
}

absl::Status ReadUser(const Section& user, const Section& cluster, Caller caller, ClusterConfig& config) {
  for (const char* field : {"as", "as-uid", "as-groups", "as-user-extra", "auth-provider", "username", "password"}) {
    if (user[field].is_string() ? !Text(user[field]).empty() : !user[field].empty()) {
      return user.Error(field, "not supported; use a token, a client certificate or an exec plugin");
    }
  }
  config.token = {.data = Word(user["token"]), .file = user.Resolve(Word(user["tokenFile"]))};
  ASSIGN_OR_RETURN(config.certificate, ReadDataOrFile(user, "client-certificate"));
  ASSIGN_OR_RETURN(config.key, ReadDataOrFile(user, "client-key"));
  if (!user["exec"].is_null()) {
    ASSIGN_OR_RETURN(config.exec, ReadExec(user, cluster, config.authority, caller));
  }
  return absl::OkStatus();
}

bool IsAbsent(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(path, ignored);
}

absl::StatusOr<std::vector<File>> ReadFiles(const std::vector<std::string>& paths) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    const auto text = ReadFile(path);
    if (!text.ok()) return Within("kubeconfig", text.status());
    auto content = ParseYaml(*text);
    if (!content.ok()) return Within("kubeconfig " + path, content.status());
    files.push_back({path, *std::move(content)});
  }
  return files;
}

std::string ChosenContext(const std::vector<File>& files, const ConfigSources& sources) {
  std::string name = sources.context;
  for (const File& file : files) {
    if (name.empty()) name = Word(At(file.content, "current-context"));
  }
  return name;
}

absl::StatusOr<ClusterConfig> FromContext(const std::vector<File>& files, const ConfigSources& sources) {
  const std::string context_name = ChosenContext(files, sources);
  if (context_name.empty()) return Invalid(Describe(files), ": current-context is not set; set it or use --context");
  ASSIGN_OR_RETURN(const Section context, FindSection(files, "context", context_name));
  ASSIGN_OR_RETURN(const Section cluster, FindSection(files, "cluster", Word(context["cluster"])));
  ClusterConfig config;
  RETURN_IF_ERROR(ReadCluster(cluster, config));
  if (const std::string name = Word(context["user"]); !name.empty()) {
    ASSIGN_OR_RETURN(const Section user, FindSection(files, "user", name));
    RETURN_IF_ERROR(ReadUser(user, cluster, sources.caller, config));
  }
  if (std::string name = Word(context["namespace"]); !name.empty()) config.default_namespace = std::move(name);
  return config;
}

absl::StatusOr<ClusterConfig> InCluster(const ConfigSources& sources) {
  const std::string& host = Lookup(sources.environment, "KUBERNETES_SERVICE_HOST");
  const std::string& port = Lookup(sources.environment, "KUBERNETES_SERVICE_PORT");
  const auto server = ParseUrl(absl::StrCat(host.contains(':') ? "[" + host + "]" : host, ":", port), "https");
  if (!server.ok()) return Within("KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT", server.status());
  const std::string& folder = sources.service_account_folder;
  return ClusterConfig{.server = *server,
                       .authority = {.file = folder + "/ca.crt"},
                       .token = {.file = folder + "/token"},
                       .default_namespace = std::string(
                           absl::StripAsciiWhitespace(ReadFile(folder + "/namespace").value_or("default")))};
}

std::vector<std::string> ListedPaths(const ConfigSources& sources) {
  if (!sources.kubeconfig.empty()) return {sources.kubeconfig};
  return absl::StrSplit(Lookup(sources.environment, "KUBECONFIG"), ':', absl::SkipEmpty());
}

// A list may name files that do not exist, as long as one does.
absl::StatusOr<ClusterConfig> FromFiles(std::vector<std::string> paths, const ConfigSources& sources) {
  if (!std::ranges::all_of(paths, IsAbsent)) std::erase_if(paths, IsAbsent);
  ASSIGN_OR_RETURN(const std::vector<File> files, ReadFiles(paths));
  return FromContext(files, sources);
}

std::string HomePath(const ConfigSources& sources) { return Lookup(sources.environment, "HOME") + "/.kube/config"; }

absl::StatusOr<ClusterConfig> FromKubeconfig(const ConfigSources& sources) {
  if (const std::vector<std::string> paths = ListedPaths(sources); !paths.empty()) return FromFiles(paths, sources);
  auto config = FromFiles({HomePath(sources)}, sources);
  if (!absl::IsNotFound(config.status())) return config;
  return Invalid("no cluster is configured: use --kubeconfig or KUBECONFIG, or run in a pod");
}

absl::StatusOr<ClusterConfig> ForOperator(const ConfigSources& sources) {
  const bool is_in_pod = !Lookup(sources.environment, "KUBERNETES_SERVICE_HOST").empty();
  return is_in_pod && ListedPaths(sources).empty() && sources.context.empty() ? InCluster(sources)
                                                                              : FromKubeconfig(sources);
}

bool HasPodsAccount(const ConfigSources& sources) {
  std::error_code ignored;
  return !Lookup(sources.environment, "KUBERNETES_SERVICE_HOST").empty() &&
         !Lookup(sources.environment, "KUBERNETES_SERVICE_PORT").empty() &&
         fs::is_regular_file(sources.service_account_folder + "/token", ignored);
}

std::string PodsNamespace(const ConfigSources& sources) {
  if (const std::string& given = Lookup(sources.environment, "POD_NAMESPACE"); !given.empty()) return given;
  std::string own = ReadFile(sources.service_account_folder + "/namespace").value_or("");
  absl::StripAsciiWhitespace(&own);
  return own.empty() ? "default" : own;
}

// In a pod, kubectl takes from the pod what the kubeconfig leaves open: the namespace, or the cluster as well.
absl::StatusOr<ClusterConfig> AsKubectl(const ConfigSources& sources) {
  if (!HasPodsAccount(sources)) return FromKubeconfig(sources);
  std::vector<std::string> paths = ListedPaths(sources);
  if (paths.empty()) paths = {HomePath(sources)};
  if (sources.kubeconfig.empty()) std::erase_if(paths, IsAbsent);
  ASSIGN_OR_RETURN(const std::vector<File> files, ReadFiles(paths));
  Json context;
  if (const std::string name = ChosenContext(files, sources); !name.empty()) {
    if (files.empty()) return Invalid("--context: there is no kubeconfig");
    ASSIGN_OR_RETURN(const Section found, FindSection(files, "context", name));
    context = *found.fields;
  }
  const bool is_open = Word(At(context, "cluster")).empty() && Word(At(context, "user")).empty();
  ASSIGN_OR_RETURN(ClusterConfig config, is_open ? InCluster(sources) : FromContext(files, sources));
  const std::string ns = Word(At(context, "namespace"));
  config.default_namespace = ns.empty() ? PodsNamespace(sources) : ns;
  return config;
}

}  // namespace

absl::StatusOr<ClusterConfig> LoadClusterConfig(const ConfigSources& sources) {
  ASSIGN_OR_RETURN(ClusterConfig config,
                   sources.caller == Caller::kOperator ? ForOperator(sources) : AsKubectl(sources));
  if (!config.proxy) {
    ASSIGN_OR_RETURN(config.proxy, ProxyFromEnvironment(config.server, sources.environment));
  }
  return config;
}

}  // namespace spark_operator::kube
