#include "operator/kube/transport/tls_context.h"

#include <vector>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include "absl/cleanup/cleanup.h"
#include "operator/base/status.h"

namespace spark_operator::kube {
namespace {

std::shared_ptr<BIO> Reader(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

std::vector<std::shared_ptr<X509>> ReadCertificates(const std::string& pem) {
  std::vector<std::shared_ptr<X509>> certificates;
  const auto reader = Reader(pem);
  while (X509* certificate = PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(certificate, X509_free);
  }
  return certificates;
}

absl::Status Trust(SSL_CTX* context, const std::string& pem) {
  if (pem.empty()) {
    SSL_CTX_set_default_verify_paths(context);
    return absl::OkStatus();
  }
  const auto authorities = ReadCertificates(pem);
  if (authorities.empty()) return Invalid("certificate-authority: holds no PEM certificate");
  X509_STORE* store = SSL_CTX_get_cert_store(context);
  for (const auto& authority : authorities) X509_STORE_add_cert(store, authority.get());
  // Go trusts any certificate in the file, and clusters rely on that by listing an intermediate one.
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  return absl::OkStatus();
}

absl::Status Present(SSL_CTX* context, const TlsMaterial& material) {
  if (material.certificate.empty() && material.key.empty()) return absl::OkStatus();
  const auto chain = ReadCertificates(material.certificate);
  if (chain.empty() || SSL_CTX_use_certificate(context, chain[0].get()) != 1) {
    return Invalid("client-certificate: holds no usable PEM certificate");
  }
  for (size_t i = 1; i < chain.size(); ++i) SSL_CTX_add1_chain_cert(context, chain[i].get());
  // Without a callback OpenSSL would ask the terminal for a passphrase.
  pem_password_cb* no_passphrase = [](char*, int, int, void*) { return -1; };
  const std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(Reader(material.key).get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  if (!key) return Invalid("client-key: holds no unencrypted PEM key");
  if (SSL_CTX_use_PrivateKey(context, key.get()) != 1 || SSL_CTX_check_private_key(context) != 1) {
    return Invalid("client-key: does not belong to client-certificate");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<TlsContext>> MakeTlsContext(const TlsMaterial& material, bool verify) {
  const absl::Cleanup forget_errors = [] { ERR_clear_error(); };
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!context) return absl::InternalError("OpenSSL could not start");
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), verify ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  if (verify) RETURN_IF_ERROR(Trust(context.get(), material.authority));
  RETURN_IF_ERROR(Present(context.get(), material));
  return context;
}

}  // namespace spark_operator::kube
