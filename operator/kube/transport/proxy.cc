#include "operator/kube/transport/proxy.h"

#include <arpa/inet.h>

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/status.h"

namespace spark_operator::kube {
namespace {

bool InRange(const std::string& host, std::string_view cidr) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(cidr, '/');
  const int family = host.contains(':') ? AF_INET6 : AF_INET;
  std::array<uint8_t, 16> address{};
  std::array<uint8_t, 16> network{};
  size_t bits = 0;
  if (!absl::SimpleAtoi(parts.second, &bits) || bits > 128 || inet_pton(family, host.c_str(), address.data()) != 1 ||
      inet_pton(family, parts.first.c_str(), network.data()) != 1) {
    return false;
  }
  for (size_t bit = 0; bit < bits; ++bit) {
    if ((address[bit / 8] ^ network[bit / 8]) & (0x80 >> (bit % 8))) return false;
  }
  return true;
}

bool IsExempt(const Url& server, std::string_view rule) {
  if (rule == "*" || InRange(server.host, rule)) return true;
  absl::ConsumePrefix(&rule, "*");
  for (const std::string& name : {server.host, server.Authority()}) {
    if (name == rule || name.ends_with(absl::StrCat(".", absl::StripPrefix(rule, ".")))) return true;
  }
  return false;
}

std::string EitherCase(const StringMap& environment, std::string_view name) {
  const std::string& upper = Lookup(environment, name);
  return upper.empty() ? Lookup(environment, absl::AsciiStrToLower(name)) : upper;
}

}  // namespace

absl::StatusOr<Url> ParseProxy(std::string_view text) {
  ASSIGN_OR_RETURN(Url proxy, ParseUrl(text, "http"));
  if (proxy.scheme != "http") return Invalid("only http:// proxies are supported, not ", proxy.scheme);
  return proxy;
}

absl::StatusOr<std::optional<Url>> ProxyFromEnvironment(const Url& server, const StringMap& environment) {
  const char* variable = server.scheme == "https" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const std::string text = EitherCase(environment, variable);
  if (text.empty()) return std::nullopt;
  const std::string rules = "localhost,127.0.0.0/8,::1," + absl::AsciiStrToLower(EitherCase(environment, "NO_PROXY"));
  for (const std::string_view rule : absl::StrSplit(rules, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    if (IsExempt(server, rule)) return std::nullopt;
  }
  const auto proxy = ParseProxy(text);
  if (!proxy.ok()) return Within(variable, proxy.status());
  return *proxy;
}

}  // namespace spark_operator::kube
