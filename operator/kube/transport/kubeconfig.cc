#include "operator/kube/transport/kubeconfig.h"

#include <filesystem>

#include <nlohmann/json.hpp>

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

absl::StatusOr<ExecPlugin> ReadExec(const Section& user, const Section& cluster, const DataOrFile& authority) {
  const Json& exec = user["exec"];
  ExecPlugin plugin{.api_version = Text(At(exec, "apiVersion")),
                    .command = Word(At(exec, "command")),
                    .install_hint = Text(At(exec, "installHint"))};
  if (plugin.api_version != "client.authentication.k8s.io/v1" &&
      plugin.api_version != "client.authentication.k8s.io/v1beta1") {
    return user.Error("exec.apiVersion", "must be client.authentication.k8s.io/v1 or v1beta1");
  }
  if (plugin.command.empty()) return user.Error("exec.command", "missing");
  if (At(exec, "interactiveMode") == "Always") return user.Error("exec.interactiveMode", "an operator has no terminal");
  if (plugin.command.contains('/')) plugin.command = user.Resolve(plugin.command);
  for (const Json& arg : Items(At(exec, "args"))) plugin.args.push_back(Word(arg));
  for (const Json& pair : Items(At(exec, "env"))) plugin.env[Word(At(pair, "name"))] = Word(At(pair, "value"));

  Json info = {{"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", {{"interactive", false}}}};
  if (IsTrue(At(exec, "provideClusterInfo"))) info["spec"]["cluster"] = ClusterInfo(cluster, authority);
  plugin.exec_info = Dump(info);
  return plugin;
}

absl::Status ReadUser(const Section& user, const Section& cluster, ClusterConfig& config) {
  for (const char* field : {"as", "as-uid", "as-groups", "as-user-extra", "auth-provider", "username", "password"}) {
    if (user[field].is_string() ? !Text(user[field]).empty() : !user[field].empty()) {
      return user.Error(field, "not supported; use a token, a client certificate or an exec plugin");
    }
  }
  config.token = {.data = Word(user["token"]), .file = user.Resolve(Word(user["tokenFile"]))};
  ASSIGN_OR_RETURN(config.certificate, ReadDataOrFile(user, "client-certificate"));
  ASSIGN_OR_RETURN(config.key, ReadDataOrFile(user, "client-key"));
  if (!user["exec"].is_null()) {
    ASSIGN_OR_RETURN(config.exec, ReadExec(user, cluster, config.authority));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<File>> ReadFiles(std::vector<std::string> paths) {
  // A list may name files that do not exist, as long as one does.
  const auto missing = [](const std::string& path) {
    std::error_code ignored;
    return !fs::exists(path, ignored);
  };
  if (!std::ranges::all_of(paths, missing)) std::erase_if(paths, missing);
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

absl::StatusOr<ClusterConfig> FromFiles(const std::vector<std::string>& paths, std::string context_name) {
  ASSIGN_OR_RETURN(const std::vector<File> files, ReadFiles(paths));
  for (const File& file : files) {
    if (context_name.empty()) context_name = Word(At(file.content, "current-context"));
  }
  if (context_name.empty()) return Invalid(Describe(files), ": current-context is not set; set it or use --context");
  ASSIGN_OR_RETURN(const Section context, FindSection(files, "context", context_name));
  ASSIGN_OR_RETURN(const Section cluster, FindSection(files, "cluster", Word(context["cluster"])));
  ClusterConfig config;
  RETURN_IF_ERROR(ReadCluster(cluster, config));
  if (const std::string name = Word(context["user"]); !name.empty()) {
    ASSIGN_OR_RETURN(const Section user, FindSection(files, "user", name));
    RETURN_IF_ERROR(ReadUser(user, cluster, config));
  }
  if (std::string name = Word(context["namespace"]); !name.empty()) config.default_namespace = std::move(name);
  return config;
}

absl::StatusOr<ClusterConfig> InCluster(const std::string& host, const ConfigSources& sources) {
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

absl::StatusOr<ClusterConfig> FromFirstSource(const ConfigSources& sources) {
  if (!sources.kubeconfig.empty()) return FromFiles({sources.kubeconfig}, sources.context);
  const std::vector<std::string> paths =
      absl::StrSplit(Lookup(sources.environment, "KUBECONFIG"), ':', absl::SkipEmpty());
  if (!paths.empty()) return FromFiles(paths, sources.context);
  const std::string& host = Lookup(sources.environment, "KUBERNETES_SERVICE_HOST");
  if (!host.empty() && sources.context.empty()) return InCluster(host, sources);
  auto config = FromFiles({Lookup(sources.environment, "HOME") + "/.kube/config"}, sources.context);
  if (!absl::IsNotFound(config.status())) return config;
  return Invalid("no cluster is configured: use --kubeconfig or KUBECONFIG, or run in a pod");
}

}  // namespace

absl::StatusOr<ClusterConfig> LoadClusterConfig(const ConfigSources& sources) {
  ASSIGN_OR_RETURN(ClusterConfig config, FromFirstSource(sources));
  if (!config.proxy) {
    ASSIGN_OR_RETURN(config.proxy, ProxyFromEnvironment(config.server, sources.environment));
  }
  return config;
}

}  // namespace spark_operator::kube
