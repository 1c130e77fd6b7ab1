// Existing Secrets as files and as environment variables. The operator never reads them.

#include "absl/strings/str_split.h"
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

absl::Status AddSecretVariables(Draft& draft) {
  constexpr const char* kPrefix = "spark.kubernetes.driver.secretKeyRef.";
  for (const auto& [variable, reference] : draft.conf.Under(kPrefix)) {
    const std::vector<std::string> parts = absl::StrSplit(reference, ':');
    if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) {
      return draft.conf.Error(kPrefix + variable, "must have the form SECRET:KEY");
    }
    draft.container["env"].emplace_back(Fields({{"name", variable}}))["valueFrom"]["secretKeyRef"] =
        Fields({{"name", parts[0]}, {"key", parts[1]}});
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
