// Existing Secrets as files. The operator never reads them.

#include "operator/base/names.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddSecretMounts(Draft& draft) {
  for (const auto& [secret, path] : draft.conf.Under("spark.kubernetes.driver.secrets.")) {
    const std::string usual = secret + "-volume";
    draft.Mount(IsDnsLabel(usual) ? usual : AsServiceName(secret, "-volume"), path, "secret",
                Fields({{"secretName", secret}}));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
