#include "operator/kube/transport/credentials.h"

#include <filesystem>

#include <gmock/gmock.h>
#include <openssl/ssl.h>

#include "absl/strings/escaping.h"
#include "operator/async/testing.h"
#include "operator/kube/transport/testing/fixtures.h"

namespace spark_operator::kube {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr absl::Time kStart = absl::UnixEpoch();

ExecPlugin Plugin(const std::string& script) {
  return {.api_version = "v1", .command = WriteScratch("plugin", "#!/bin/sh\n" + script), .exec_info = "the-info"};
}

// Its token is the number of times that it has run.
ExecPlugin CountingPlugin() {
  WriteScratch("plugin.runs", "");
  return Plugin(R"sh(echo >>"$0.runs"
    printf '{"apiVersion":"v1","status":{"token":"%s","expirationTimestamp":"1970-01-01T01:00:00Z"}}' $(wc -l <"$0.runs"))sh");
}

class CredentialsTest : public testing::Test {
 protected:
  void Load(const ClusterConfig& config) {
    credentials_ = Credentials::Create(loop_.executor(), config, kStart).value();
  }
  Task<Identity> After(int seconds) {
    co_return (co_await credentials_->Current(kStart + absl::Seconds(seconds), kStart + absl::Seconds(seconds)))
        .value();
  }
  Task<void> Ask(std::string* token) { *token = (co_await After(0)).token; }

  EventLoop loop_;
  std::unique_ptr<Credentials> credentials_;
};

TEST_F(CredentialsTest, RereadsAndTrimsTheTokenFileEachMinuteAndKeepsItWhenTheReadFails) {
  const std::string file = WriteScratch("token", " one\n");
  Load({.token = {.data = "inline", .file = file}});
  ON_LOOP(loop_) {
    WriteScratch("token", "two\r\n");
    EXPECT_EQ((co_await After(59)).token, "one");
    EXPECT_EQ((co_await After(60)).token, "two");
    WriteScratch("token", "");
    EXPECT_EQ((co_await After(120)).token, "two");
    std::filesystem::remove(file);
    EXPECT_EQ((co_await After(180)).token, "two");
  };
}

TEST_F(CredentialsTest, ReloadsCertificatesButNotHalfOfARotation) {
  const KeyPair old = MakeKeyPair("old");
  const KeyPair fresh = MakeKeyPair("new");
  Load({.authority = {.file = WriteScratch("ca", old.certificate)},
        .certificate = {.file = WriteScratch("crt", old.certificate)},
        .key = {.file = WriteScratch("key", old.key)}});
  ON_LOOP(loop_) {
    const auto first = (co_await After(0)).tls;
    EXPECT_EQ((co_await After(60)).tls, first);
    WriteScratch("crt", fresh.certificate);
    EXPECT_EQ((co_await After(120)).tls, first);
    WriteScratch("key", fresh.key);
    const auto second = (co_await After(180)).tls;
    EXPECT_NE(second, first);
    WriteScratch("ca", fresh.certificate);
    EXPECT_NE((co_await After(240)).tls, second);
  };
}

TEST_F(CredentialsTest, NamesWhatIsWrongAtStartup) {
  const KeyPair pair = MakeKeyPair("a");
  const std::pair<ClusterConfig, const char*> cases[] = {
      {{.authority = {.data = "text"}}, "certificate-authority"},
      {{.token = {.file = "/no/token"}}, "/no/token"},
      {{.token = {.data = "a\r\nX-Injected: 1"}}, "token: has a line break"},
      {{.certificate = {.data = pair.certificate}}, "client-key"},
      {{.certificate = {.data = pair.certificate}, .key = {.data = MakeKeyPair("b").key}}, "does not belong"},
  };
  for (const auto& [config, want] : cases) {
    EXPECT_THAT(Credentials::Create(loop_.executor(), config, kStart).status().message(), HasSubstr(want));
  }
}

TEST_F(CredentialsTest, CachesAPluginsTokenUntilExpiryOrRejection) {
  Load({.exec = CountingPlugin()});
  ON_LOOP(loop_) {
    const Identity first = co_await After(0);
    EXPECT_EQ((co_await After(3599)).token, "1");
    credentials_->Rejected(first);
    EXPECT_EQ((co_await After(3599)).token, "2");
    credentials_->Rejected(first);
    EXPECT_EQ((co_await After(3599)).token, "2") << "a late rejection of the old token";
    EXPECT_EQ((co_await After(3600)).token, "3");
  };
}

TEST_F(CredentialsTest, RunsThePluginOnceForAllWhoWait) {
  Load({.exec = CountingPlugin()});
  std::string other;
  ON_LOOP(loop_) {
    Spawn(loop_.executor(), Ask(&other));
    EXPECT_EQ((co_await After(0)).token, "1");
    co_await RunBlocking([] {});
  };
  EXPECT_EQ(other, "1");
}

TEST(ExecPlugin, GetsArgumentsEnvironmentAndExecInfo) {
  ExecPlugin plugin =
      Plugin(R"(printf '{"apiVersion":"v1","status":{"token":"%s|%s|%s"}}' "$1" "$A" "$KUBERNETES_EXEC_INFO")");
  plugin.args = {"x; $y"};
  plugin.env = {{"A", "b"}};
  EXPECT_EQ(RunExecPlugin(plugin, absl::Minutes(1))->token, "x; $y|b|the-info");
}

TEST_F(CredentialsTest, TakesACertificateFromAPlugin) {
  const KeyPair pair = MakeKeyPair("from-plugin");
  WriteScratch("plugin.json", R"({"apiVersion":"v1","status":{"clientCertificateData":")" +
                                  absl::CEscape(pair.certificate) + R"(","clientKeyData":")" + absl::CEscape(pair.key) +
                                  "\"}}");
  Load({.exec = Plugin("cat \"$0.json\"")});
  ON_LOOP(loop_) {
    const Identity first = co_await After(0);
    EXPECT_NE(SSL_CTX_get0_certificate(first.tls.get()), nullptr);
    EXPECT_EQ((co_await After(600)).tls, first.tls);
  };
}

TEST(ExecPlugin, ExplainsFailuresWithoutQuotingOutput) {
  const std::pair<const char*, const char*> cases[] = {
      {"echo hunter2; exit 3", "exited with code 3"},
      {"echo hunter2", "malformed JSON"},
      {R"(echo '{"apiVersion":"v0","status":{"token":"hunter2"}}')", "apiVersion"},
      {R"(echo '{"apiVersion":"v1","status":{"clientKeyData":"hunter2"}}')", "neither a token"},
      {"exec yes hunter2", "more than 1 MiB"},
  };
  for (const auto& [script, want] : cases) {
    const absl::Status error = RunExecPlugin(Plugin(script), absl::Minutes(1)).status();
    EXPECT_THAT(error.message(), HasSubstr(want));
    EXPECT_THAT(error.message(), Not(HasSubstr("hunter2")));
  }
  EXPECT_THAT(RunExecPlugin(Plugin("exec tail -f /dev/null"), absl::Milliseconds(20)).status().message(),
              HasSubstr("did not finish in time"));
  EXPECT_THAT(
      RunExecPlugin({.command = "no-such-plugin", .install_hint = "get it"}, absl::Minutes(1)).status().message(),
      HasSubstr("no-such-plugin: cannot start (get it)"));
}

}  // namespace
}  // namespace spark_operator::kube
