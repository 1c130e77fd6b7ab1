// The properties that are refused, or that would otherwise be ignored in silence.

#include <algorithm>

#include "operator/spark/features/features.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::spark {

absl::Status CheckKeys(Draft& draft) {
  const Conf& conf = draft.conf;
  constexpr const char* kSteps = "spark.kubernetes.driver.pod.featureSteps";
  const std::vector<std::string> excluded = conf.List("spark.kubernetes.driver.pod.excludedFeatureSteps");
  for (const std::string& step : conf.List(kSteps)) {
    if (step != absl::StrCat(kFeaturePackage, "VolcanoFeatureStep") && !std::ranges::contains(excluded, step)) {
      return conf.Error(kSteps, step + " needs JVM code in the operator; use a pod template");
    }
  }
  for (const auto& [key, value] : conf.values()) {
    const SubmissionKey* rule = FindSubmissionKey(key);
    if (rule == nullptr || value.empty()) continue;
    if (rule->use == SubmissionKey::Use::kRefused) return conf.Error(key, rule->note);
    if (rule->use == SubmissionKey::Use::kNoEffect) draft.Warn(key, absl::StrCat("has no effect: ", rule->note));
    if (rule->use == SubmissionKey::Use::kFromSpark4 && draft.release < Release::k40) draft.Warn(key, kNeedsSpark4);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
