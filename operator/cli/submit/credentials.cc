#include "operator/cli/submit/credentials.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/spark/submitter.h"

namespace spark_operator::cli {

absl::StatusOr<std::vector<std::string>> DropCredentials(Json& application) {
  std::vector<std::string> warnings;
  for (const char* field : {"sparkConf", "hadoopConf"}) {
    const Json given = At(application, "spec", field);
    if (!given.is_object()) continue;
    for (const auto& [key, value] : given.items()) {
      const std::string place = absl::StrCat("spec.", field, "[", key, "]");
      if (key == "spark.kubernetes.authenticate.driver.oauthToken") {
        return Invalid(place, ": would be stored in clear; mount a Secret, and name its file in ",
                       "spark.kubernetes.authenticate.driver.mounted.oauthTokenFile");
      }
      const bool is_submitters = key.starts_with("spark.kubernetes.authenticate.submission.");
      if (!is_submitters && !spark::IsOauthToken(key)) continue;
      application["spec"][field].erase(key);
      warnings.push_back(place + (is_submitters ? ": is left out; the kubeconfig's credentials are used"
                                                : ": is left out, since spark-submit hands no such token on"));
    }
  }
  // In a manifest from `kubectl get`, this annotation has the spec a second time.
  if (!warnings.empty() && At(application, "metadata", "annotations").is_object())
    application["metadata"]["annotations"].erase("kubectl.kubernetes.io/last-applied-configuration");
  return warnings;
}

}  // namespace spark_operator::cli
