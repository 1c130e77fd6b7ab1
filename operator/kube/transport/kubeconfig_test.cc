#include "operator/kube/transport/kubeconfig.h"

#include <filesystem>

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "operator/kube/transport/proxy.h"
#include "operator/kube/transport/testing/fixtures.h"

namespace spark_operator::kube {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Kubeconfig(std::string_view cluster, std::string_view user) {
  return absl::StrCat("current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u, namespace: team}}]\n",
                      "clusters: [{name: k, cluster: {", cluster, "}}]\nusers: [{name: u, user: {", user, "}}]\n");
}

absl::StatusOr<ClusterConfig> Load(std::string_view cluster, std::string_view user, StringMap environment = {}) {
  return LoadClusterConfig(
      {.kubeconfig = WriteScratch("config", Kubeconfig(cluster, user)), .environment = std::move(environment)});
}

TEST(Kubeconfig, ReadsTheCurrentContext) {
  const ClusterConfig config = Load("server: 'https://API.test/k8s/c1/', tls-server-name: inner", "token: 123").value();
  EXPECT_EQ(config.server.Authority(), "api.test:443");
  EXPECT_EQ(config.server.path, "/k8s/c1");
  EXPECT_EQ(config.tls_server_name, "inner");
  EXPECT_EQ(config.token.data, "123");
  EXPECT_EQ(config.default_namespace, "team");
}

TEST(Kubeconfig, FirstDefinitionWinsAndPathsStartAtTheirOwnFile) {
  const std::string first = WriteScratch("a/config", "clusters: [{name: k, cluster: {server: first}}]");
  const std::string second = WriteScratch("b/config", Kubeconfig("server: second", "tokenFile: token"));
  const ClusterConfig config =
      LoadClusterConfig({.environment = {{"KUBECONFIG", first + ":/missing::" + second}}}).value();
  EXPECT_EQ(config.server.host, "first");
  EXPECT_THAT(config.token.file, EndsWith("/b/token"));
}

TEST(Kubeconfig, DataBeatsThePath) {
  const ClusterConfig config = Load("server: s, certificate-authority: /missing, certificate-authority-data: Y2E=",
                                    "client-key: /missing, client-key-data: a2V5")
                                   .value();
  EXPECT_EQ(config.authority.data, "ca");
  EXPECT_EQ(config.authority.file, "");
  EXPECT_EQ(config.key.data, "key");
}

TEST(Kubeconfig, ReadsExecPluginsAsEksAndGkeWriteThem) {
  const ExecPlugin eks = *Load("server: s", R"(exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: aws,
      args: [eks, get-token, --cluster-name, 7], env: null})")
                              .value()
                              .exec;
  EXPECT_EQ(eks.command, "aws");
  EXPECT_THAT(eks.args, ElementsAre("eks", "get-token", "--cluster-name", "7"));
  EXPECT_EQ(
      eks.exec_info,
      R"({"apiVersion":"client.authentication.k8s.io/v1beta1","kind":"ExecCredential","spec":{"interactive":false}})");

  const ExecPlugin gke =
      *Load("server: s, certificate-authority-data: Y2E=",
            "exec: {apiVersion: client.authentication.k8s.io/v1, command: bin/gke, provideClusterInfo: true}")
           .value()
           .exec;
  EXPECT_THAT(gke.command, EndsWith("/bin/gke"));
  EXPECT_TRUE(gke.command.starts_with('/'));
  EXPECT_THAT(gke.exec_info, HasSubstr(R"("cluster":{"certificate-authority-data":"Y2E=","server":"s"})"));
}

TEST(Kubeconfig, NamesTheFieldThatIsWrongOrUnsupported) {
  const struct {
    const char* cluster;
    const char* user;
    const char* want;
  } cases[] = {
      {"", "", "cluster \"k\": server: the address has no host"},
      {"server: 'https://s:99999'", "", "server: the port"},
      {"server: 'ftp://s'", "", "server: must be https or http"},
      {"server: s, certificate-authority-data: '!hunter2'", "", "certificate-authority-data: not base64"},
      {"server: s, certificate-authority: /missing", "", "certificate-authority: cannot read /missing"},
      {"server: s, certificate-authority-data: Y2E=, insecure-skip-tls-verify: true", "", "insecure-skip-tls-verify"},
      {"server: s, proxy-url: 'socks5://u:hunter2@p'", "", "proxy-url: only http://"},
      {"server: s", "as: admin", "user \"u\": as: not supported"},
      {"server: s", "password: hunter2", "password: not supported"},
      {"server: s", "auth-provider: {name: oidc}", "auth-provider: not supported"},
      {"server: s", "exec: {command: x}", "exec.apiVersion"},
      {"server: s", "token: [}", "line 4"},
  };
  for (const auto& c : cases) {
    const absl::Status error = Load(c.cluster, c.user).status();
    EXPECT_THAT(error.message(), HasSubstr(c.want));
    EXPECT_THAT(error.message(), HasSubstr("/config"));
    EXPECT_THAT(error.message(), Not(HasSubstr("hunter2")));
  }
}

TEST(Kubeconfig, NamesAMissingFileOrContext) {
  EXPECT_THAT(LoadClusterConfig({.environment = {{"KUBECONFIG", "/missing"}}}).status().message(),
              HasSubstr("/missing"));
  EXPECT_THAT(LoadClusterConfig({.kubeconfig = WriteScratch("config", ""), .context = "prod"}).status().message(),
              HasSubstr("no context named \"prod\""));
  EXPECT_THAT(LoadClusterConfig({.environment = {{"HOME", "/missing"}}}).status().message(),
              HasSubstr("no cluster is configured"));
}

TEST(InCluster, UsesThePodsAccountAndBracketsIpv6) {
  const std::string file = WriteScratch("namespace", "ops\n");
  const std::string folder = file.substr(0, file.rfind('/'));
  const ClusterConfig config =
      LoadClusterConfig({.environment = {{"KUBERNETES_SERVICE_HOST", "fd00::1"}, {"KUBERNETES_SERVICE_PORT", "443"}},
                         .service_account_folder = folder})
          .value();
  EXPECT_EQ(config.server.Authority(), "[fd00::1]:443");
  EXPECT_EQ(config.token.file, folder + "/token");
  EXPECT_EQ(config.authority.file, folder + "/ca.crt");
  EXPECT_EQ(config.default_namespace, "ops");
}

// In a pod of the namespace "pods", whose API server is "inside". `home` is the text of ~/.kube/config.
ConfigSources InPod(const std::string& home, Caller caller = Caller::kCommand) {
  const std::filesystem::path token = WriteScratch("account/token", "t");
  WriteScratch("account/namespace", "pods\n");
  const std::filesystem::path config = WriteScratch("home/.kube/config", home);
  return {.environment = {{"KUBERNETES_SERVICE_HOST", "inside"},
                          {"KUBERNETES_SERVICE_PORT", "443"},
                          {"HOME", config.parent_path().parent_path()}},
          .caller = caller,
          .service_account_folder = token.parent_path()};
}

std::string Found(const ConfigSources& sources) {
  const absl::StatusOr<ClusterConfig> config = LoadClusterConfig(sources);
  return config.ok() ? config->server.host + "/" + config->default_namespace : std::string(config.status().message());
}

TEST(InCluster, ACommandPrefersTheKubeconfigAndTheOperatorItsAccount) {
  EXPECT_EQ(Found(InPod(Kubeconfig("server: outside", ""))), "outside/team");
  EXPECT_EQ(Found(InPod(Kubeconfig("server: outside", ""), Caller::kCompletion)), "outside/team");
  EXPECT_EQ(Found(InPod(Kubeconfig("server: outside", ""), Caller::kOperator)), "inside/pods");
}

TEST(InCluster, ThePodFillsInWhatTheKubeconfigLeavesOpen) {
  const std::string start = "current-context: c\nclusters: [{name: k, cluster: {server: outside}}]\n";
  EXPECT_EQ(Found(InPod("")), "inside/pods");
  EXPECT_EQ(Found(InPod(start + "contexts: [{name: c, context: {cluster: k}}]")), "outside/pods");
  EXPECT_EQ(Found(InPod(start + "contexts: [{name: c, context: {namespace: default}}]")), "inside/default");
  EXPECT_THAT(Found(InPod(start)), HasSubstr("no context named \"c\""));
  EXPECT_THAT(Found(InPod(start + "contexts: [{name: c, context: {cluster: typo}}]")), HasSubstr("no cluster named"));

  ConfigSources sources = InPod(Kubeconfig("server: outside", ""));
  sources.environment["KUBECONFIG"] = "/missing";
  sources.environment["POD_NAMESPACE"] = "given";
  EXPECT_EQ(Found(sources), "inside/given");
  sources.kubeconfig = "/missing";
  EXPECT_THAT(Found(sources), HasSubstr("cannot read /missing"));
}

TEST(Kubeconfig, OnlyACommandsPluginMayUseTheTerminalAndTakeItsTime) {
  const auto plugin = [](const std::string& mode, Caller caller) -> std::string {
    const std::string user = "exec: {apiVersion: client.authentication.k8s.io/v1, command: x, interactiveMode: " + mode;
    const auto config = LoadClusterConfig(
        {.kubeconfig = WriteScratch("config", Kubeconfig("server: s", user + "}")), .caller = caller});
    if (!config.ok()) return std::string(config.status().message());
    EXPECT_EQ(config->exec->exec_info.contains(R"("interactive":true)"), config->exec->is_interactive);
    return absl::StrCat(config->exec->is_interactive ? "terminal " : "", absl::FormatDuration(config->exec->timeout));
  };
  EXPECT_EQ(plugin("Always", Caller::kCommandInTerminal), "terminal inf");
  EXPECT_EQ(plugin("IfAvailable", Caller::kCommandInTerminal), "terminal inf");
  EXPECT_EQ(plugin("Never", Caller::kCommandInTerminal), "inf");
  EXPECT_EQ(plugin("IfAvailable", Caller::kCommand), "inf");
  EXPECT_EQ(plugin("IfAvailable", Caller::kCompletion), "30s");
  EXPECT_EQ(plugin("IfAvailable", Caller::kOperator), "30s");
  EXPECT_THAT(plugin("Always", Caller::kCommand), HasSubstr("standard input is not a terminal"));
  EXPECT_THAT(plugin("Always", Caller::kOperator), HasSubstr("an operator has no terminal"));
  EXPECT_THAT(plugin("Often", Caller::kCommand), HasSubstr("exec.interactiveMode: must be"));
}

TEST(Proxy, ProxyUrlBeatsTheEnvironment) {
  const StringMap environment = {{"https_proxy", "env:3128"}};
  EXPECT_EQ(Load("server: s", "", environment)->proxy->Authority(), "env:3128");
  const Url own = *Load("server: s, proxy-url: 'http://u:p%40ss@own:8080'", "", environment)->proxy;
  EXPECT_EQ(own.Authority(), "own:8080");
  EXPECT_EQ(own.password, "p@ss");
}

TEST(Proxy, FollowsNoProxy) {
  const StringMap environment = {{"HTTPS_PROXY", "http://p"},
                                 {"NO_PROXY", "10.96.0.0/12, .svc,corp.test,one:6443,fd00::/8"}};
  const auto proxied = [&](const char* server) {
    return ProxyFromEnvironment(ParseUrl(server, "https").value(), environment)->has_value();
  };
  for (const char* server : {"10.111.0.1", "k.svc", "corp.test", "a.corp.test", "one:6443", "[fd12::1]", "127.0.0.1"}) {
    EXPECT_FALSE(proxied(server)) << server;
  }
  for (const char* server : {"10.112.0.1", "mycorp.test", "one:443"}) EXPECT_TRUE(proxied(server)) << server;
}

}  // namespace
}  // namespace spark_operator::kube
