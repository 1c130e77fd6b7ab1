#include "operator/kube/transport/pooled_transport.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>

#include <gmock/gmock.h>

#include "operator/async/testing.h"
#include "operator/kube/transport/testing/fixtures.h"

namespace spark_operator::kube {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Action = TestServer::Action;
using Seen = TestServer::Seen;

constexpr const char* kChunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

Action Ok(const Seen& /*request*/, size_t /*number*/) { return {HttpReply(200, "ok")}; }

class TransportTest : public testing::Test {
 protected:
  void Serve(TestServer::Handler handler, bool as_proxy = false) {
    server_ = std::make_unique<TestServer>(identity_, std::move(handler), as_proxy);
    config_.server = {.scheme = "https", .host = "127.0.0.1", .port = server_->port()};
    config_.authority.data = identity_.certificate;
  }

  Task<absl::StatusOr<Response>> Send(Request request = {.target = "/x"}) {
    if (!transport_) transport_ = PooledTransport::Create(loop_.executor(), config_, options_).value();
    return transport_->Send(std::move(request));
  }
  Task<absl::StatusOr<Response>> Post() { return Send({.method = "POST", .target = "/x", .body = "{}"}); }

  Task<void> SendAndCount(Request request, int* ended, Waiters* done) {
    (co_await Send(std::move(request))).IgnoreError();
    ++*ended;
    done->NotifyAll();
  }

  std::vector<int> ConnectionsUsed() {
    std::vector<int> connections;
    for (const Seen& request : server_->seen()) connections.push_back(request.connection);
    return connections;
  }

  KeyPair identity_ = MakeKeyPair("server", "IP:127.0.0.1,DNS:api.test");
  std::unique_ptr<TestServer> server_;
  ClusterConfig config_;
  PoolOptions options_;
  EventLoop loop_;
  std::unique_ptr<Transport> transport_;
};

TEST_F(TransportTest, SendsTheTokenUnderThePathPrefixAndReadsHeaders) {
  Serve([](const Seen&, size_t) {
    return Action{HttpReply(429, "slow", "Retry-After: 3\r\nWarning: a\r\nWarning: b\r\n")};
  });
  config_.server.path = "/k8s/c1";
  config_.token.data = "secret";
  ON_LOOP(loop_) {
    const Response reply = (co_await Post()).value();
    EXPECT_EQ(reply.code, 429);
    EXPECT_EQ(reply.body, "slow");
    EXPECT_EQ(reply.retry_after, absl::Seconds(3));
    EXPECT_THAT(reply.warnings, ElementsAre("a", "b"));
  };
  EXPECT_THAT(server_->seen()[0].head, StartsWith("POST /k8s/c1/x HTTP/1.1"));
  EXPECT_THAT(server_->seen()[0].head, HasSubstr("Authorization: Bearer secret\r\n"));
  EXPECT_EQ(server_->seen()[0].body, "{}");
}

TEST_F(TransportTest, RefusesAnUnknownAuthority) {
  Serve(Ok);
  config_.authority.data = MakeKeyPair("other").certificate;
  ON_LOOP(loop_) { EXPECT_THAT((co_await Send()).status().message(), HasSubstr("not trusted")); };
  EXPECT_TRUE(server_->seen().empty());
}

TEST_F(TransportTest, RefusesACertificateForAnotherAddress) {
  identity_ = MakeKeyPair("server", "DNS:api.test");
  Serve(Ok);
  ON_LOOP(loop_) { EXPECT_THAT((co_await Send()).status().message(), HasSubstr("IP address mismatch")); };
}

TEST_F(TransportTest, TlsServerNameReplacesTheHost) {
  identity_ = MakeKeyPair("server", "DNS:api.test");
  Serve(Ok);
  config_.tls_server_name = "api.test";
  ON_LOOP(loop_) { EXPECT_TRUE((co_await Send()).ok()); };
}

TEST_F(TransportTest, RefusesACertificateForAnotherName) {
  Serve(Ok);
  config_.tls_server_name = "other.test";
  ON_LOOP(loop_) { EXPECT_THAT((co_await Send()).status().message(), HasSubstr("hostname mismatch")); };
}

TEST_F(TransportTest, SkipsVerificationOnlyWhenTold) {
  Serve(Ok);
  config_.authority = {};
  config_.skip_tls_verify = true;
  ON_LOOP(loop_) { EXPECT_TRUE((co_await Send()).ok()); };
}

TEST_F(TransportTest, ReusesAConnectionUntilTheServerSaysClose) {
  Serve([](const Seen&, size_t n) { return Action{HttpReply(200, "", n == 1 ? "Connection: close\r\n" : "")}; });
  ON_LOOP(loop_) {
    for (int i = 0; i < 3; ++i) EXPECT_TRUE((co_await Post()).ok());
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 0, 1));
}

TEST_F(TransportTest, RetiresIdleConnectionsBeforeTheServerDoes) {
  EXPECT_LT(options_.max_idle, absl::Seconds(90));
  options_.max_idle = absl::ZeroDuration();
  Serve(Ok);
  ON_LOOP(loop_) {
    for (int i = 0; i < 2; ++i) EXPECT_TRUE((co_await Post()).ok());
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 1));
}

TEST_F(TransportTest, RedialsForAWriteWhenNothingWasWritten) {
  Serve(Ok);
  ON_LOOP(loop_) {
    EXPECT_TRUE((co_await Post()).ok());
    server_->HangUpAll();
    EXPECT_TRUE((co_await Post()).ok());
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 1));
}

TEST_F(TransportTest, RepeatsOnlyAReadWhenAReusedConnectionDies) {
  Serve([](const Seen& request, size_t n) { return n == 1 || n == 3 ? Action{.close = true} : Ok(request, n); });
  ON_LOOP(loop_) {
    EXPECT_TRUE((co_await Send()).ok());
    EXPECT_TRUE((co_await Send()).ok());
    EXPECT_TRUE(absl::IsAborted((co_await Post()).status()));
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 0, 1, 1));
}

TEST_F(TransportTest, DoesNotRedialWhenAFreshConnectionDies) {
  Serve([](const Seen&, size_t) { return Action{.close = true}; });
  ON_LOOP(loop_) { EXPECT_TRUE(absl::IsAborted((co_await Send()).status())); };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0));
}

TEST_F(TransportTest, ATruncatedReplyIsAnError) {
  Serve([](const Seen&, size_t) { return Action{"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf", true}; });
  ON_LOOP(loop_) { EXPECT_TRUE(absl::IsAborted((co_await Send()).status())); };
}

TEST_F(TransportTest, ASilentServerMeetsTheDeadline) {
  Serve([](const Seen&, size_t) { return Action{}; });
  const Request request{.method = "POST", .target = "/x", .timeout = absl::Milliseconds(20)};
  ON_LOOP(loop_) { EXPECT_TRUE(absl::IsDeadlineExceeded((co_await Send(request)).status())); };
}

TEST_F(TransportTest, ARefusedConnectionSentNothing) {
  Serve(Ok);
  server_.reset();
  ON_LOOP(loop_) { EXPECT_TRUE(absl::IsUnavailable((co_await Post()).status())); };
}

TEST_F(TransportTest, BoundsRequestsInFlightButNotStreams) {
  Serve([](const Seen& request, size_t n) {
    return request.head.contains("/watch") ? Action{kChunked} : Ok(request, n);
  });
  options_.max_in_flight = 1;
  Waiters changed(loop_.executor());
  const Request watch{.target = "/watch", .on_data = [&](std::string_view) {
                        changed.NotifyAll();
                        return absl::OkStatus();
                      }};
  int ended = 0;
  ON_LOOP(loop_) {
    Spawn(loop_.executor(), SendAndCount(watch, &ended, &changed));
    co_await changed.Wait();
    for (int i = 0; i < 4; ++i) Spawn(loop_.executor(), SendAndCount({.target = "/x"}, &ended, &changed));
    while (ended < 4) co_await changed.Wait();
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 1, 1, 1, 1));
}

TEST_F(TransportTest, StreamsChunksAsTheyCome) {
  Serve([](const Seen&, size_t) { return Action{std::string(kChunked) + "2\r\nab\r\n3\r\ncde\r\n"}; });
  std::string received;
  const Request watch{.target = "/x", .on_data = [&](std::string_view data) {
                        received += data;
                        return received.size() < 5 ? absl::OkStatus() : absl::CancelledError();
                      }};
  ON_LOOP(loop_) { EXPECT_TRUE(absl::IsCancelled((co_await Send(watch)).status())); };
  EXPECT_EQ(received, "abcde");
}

TEST_F(TransportTest, AStreamEndsOnSilenceOrWhenInterrupted) {
  Serve([](const Seen&, size_t) { return Action{std::string(kChunked) + "2\r\nab\r\n"}; });
  Interrupter interrupter;
  const Request watch{.target = "/x",
                      .timeout = absl::Hours(1),
                      .on_data = [](std::string_view) { return absl::OkStatus(); },
                      .max_silence = absl::Milliseconds(20)};
  Request interrupted{.target = "/x", .timeout = absl::Hours(1), .interrupter = &interrupter};
  interrupted.on_data = [&](std::string_view) {
    interrupter.Interrupt();
    return absl::OkStatus();
  };
  ON_LOOP(loop_) {
    EXPECT_TRUE(absl::IsDeadlineExceeded((co_await Send(watch)).status()));
    EXPECT_TRUE(absl::IsAborted((co_await Send(interrupted)).status()));
  };
}

TEST_F(TransportTest, AWriteThatWaitedForItsTurnIsAskedAboutAfterwards) {
  Serve(Ok);
  options_.max_in_flight = 1;
  options_.may_write = [this] { return server_->seen().empty(); };
  Waiters changed(loop_.executor());
  int ended = 0;
  ON_LOOP(loop_) {
    for (const char* method : {"POST", "DELETE", "GET"}) {
      Spawn(loop_.executor(), SendAndCount({.method = method, .target = "/x"}, &ended, &changed));
    }
    while (ended < 3) co_await changed.Wait();
  };
  ASSERT_EQ(server_->seen().size(), 2);
  EXPECT_THAT(server_->seen()[1].head, StartsWith("GET"));
}

TEST_F(TransportTest, ProbesForADeadPeerWithinAMinute) {
  Serve(Ok);
  ON_LOOP(loop_) { EXPECT_TRUE((co_await Send()).ok()); };
  std::vector<int> seconds_to_notice;
  for (int socket = 0; socket < 100; ++socket) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0) continue;
    if (ntohs(peer.sin_port) != server_->port()) continue;
    const auto option = [socket](int level, int name) {
      int value = 0;
      socklen_t length = sizeof value;
      getsockopt(socket, level, name, &value, &length);
      return value;
    };
    EXPECT_EQ(option(SOL_SOCKET, SO_KEEPALIVE), 1);
    seconds_to_notice.push_back(option(IPPROTO_TCP, TCP_KEEPIDLE) +
                                option(IPPROTO_TCP, TCP_KEEPINTVL) * option(IPPROTO_TCP, TCP_KEEPCNT));
  }
  EXPECT_THAT(seconds_to_notice, ElementsAre(45));
}

TEST_F(TransportTest, RereadsTheTokenOn401AndSendsAgainOnlyIfItChanged) {
  Serve([](const Seen& request, size_t) {
    return Action{HttpReply(request.head.contains("Bearer new") ? 200 : 401, "")};
  });
  config_.token.file = WriteScratch("token", "old");
  ON_LOOP(loop_) {
    EXPECT_EQ((co_await Post())->code, 401);
    EXPECT_EQ(server_->seen().size(), 1);
    WriteScratch("token", "new\n");
    EXPECT_EQ((co_await Post())->code, 200);
  };
}

TEST_F(TransportTest, RereadsTheAuthorityWhenTheServerIsNotTrusted) {
  Serve(Ok);
  config_.authority = {.file = WriteScratch("ca", MakeKeyPair("old").certificate)};
  ON_LOOP(loop_) {
    EXPECT_FALSE((co_await Send()).ok());
    WriteScratch("ca", identity_.certificate);
    EXPECT_TRUE((co_await Send()).ok());
  };
}

TEST_F(TransportTest, ANewClientCertificateClosesOpenConnections) {
  Serve([](const Seen& request, size_t) {
    return Action{request.head.contains("/watch") ? kChunked : HttpReply(request.client == "new" ? 200 : 401, "")};
  });
  const auto install = [this](const KeyPair& pair) {
    config_.certificate.file = WriteScratch("crt", pair.certificate);
    config_.key.file = WriteScratch("key", pair.key);
  };
  install(MakeKeyPair("old"));
  Waiters changed(loop_.executor());
  const Request watch{.target = "/watch", .on_data = [&](std::string_view) {
                        changed.NotifyAll();
                        return absl::OkStatus();
                      }};
  int ended = 0;
  ON_LOOP(loop_) {
    Spawn(loop_.executor(), SendAndCount(watch, &ended, &changed));
    co_await changed.Wait();
    install(MakeKeyPair("new"));
    EXPECT_EQ((co_await Send())->code, 200);
    while (ended == 0) co_await changed.Wait();
  };
  EXPECT_THAT(ConnectionsUsed(), ElementsAre(0, 1, 2));
}

TEST_F(TransportTest, TunnelsThroughAProxy) {
  Serve(Ok, /*as_proxy=*/true);
  config_.proxy = Url{.scheme = "http", .user = "u", .password = "p", .host = "127.0.0.1", .port = server_->port()};
  config_.server = {.scheme = "https", .host = "api.test", .port = 6443};
  ON_LOOP(loop_) { EXPECT_EQ((co_await Send())->body, "ok"); };
  EXPECT_THAT(server_->seen()[0].head, StartsWith("CONNECT api.test:6443 HTTP/1.1"));
  EXPECT_THAT(server_->seen()[0].head, HasSubstr("Proxy-Authorization: Basic dTpw\r\n"));
}

}  // namespace
}  // namespace spark_operator::kube
