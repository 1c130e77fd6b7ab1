// Keys of existing Secrets as environment variables. The operator never reads them.

#include "absl/strings/str_split.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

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
