// Choosing a proxy for the API server.
#pragma once

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "operator/base/json.h"
#include "operator/kube/transport/url.h"

namespace spark_operator::kube {

// Accepts http:// proxies, which are used through CONNECT. Other kinds are an error.
absl::StatusOr<Url> ParseProxy(std::string_view text);

// Follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY (hosts, domains, addresses, CIDR ranges). Loopback is never proxied.
absl::StatusOr<std::optional<Url>> ProxyFromEnvironment(const Url& server, const StringMap& environment);

}  // namespace spark_operator::kube
