// OpenSSL's settings for connections to the API server.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

struct ssl_ctx_st;

namespace spark_operator::kube {

using TlsContext = ssl_ctx_st;

// All in PEM.
struct TlsMaterial {
  std::string authority;
  std::string certificate;
  std::string key;

  bool operator==(const TlsMaterial&) const = default;
};

// Errors name the kubeconfig field at fault.
absl::StatusOr<std::shared_ptr<TlsContext>> MakeTlsContext(const TlsMaterial& material, bool verify);

}  // namespace spark_operator::kube
