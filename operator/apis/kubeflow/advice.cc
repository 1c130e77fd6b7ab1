#include "operator/apis/kubeflow/advice.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::apis::kubeflow {

std::vector<std::string> Advise(const Json& spec, const std::string& field) {
  std::vector<std::string> advice;
  for (const auto& [key, value] : TextMap(At(spec, "sparkConf"))) {
    if (const std::string doubt = spark::SuspectKey(key, Text(At(spec, "sparkVersion"))); !doubt.empty())
      advice.push_back(absl::StrCat(field, ".sparkConf[", key, "]: ", doubt));
  }
  const auto no_effect = [&](bool holds, const char* name, const char* why) {
    if (holds && !At(spec, name).empty()) advice.push_back(absl::StrCat(field, ".", name, ": has no effect ", why));
  };
  const Json& restart = At(spec, "restartPolicy");
  const std::string& type = Text(At(restart, "type"));
  no_effect(type.empty(), "restartPolicy", "without a type; set it, as to OnFailure");
  no_effect(
      type == "OnFailure" && !restart.contains("onFailureRetries") && !restart.contains("onSubmissionFailureRetries"),
      "restartPolicy", "without onFailureRetries or onSubmissionFailureRetries");
  no_effect(!At(spec, "dynamicAllocation").contains("enabled"), "dynamicAllocation", "unless enabled is true");
  no_effect(!At(spec, "monitoring").contains("prometheus"), "monitoring", "without prometheus");
  return advice;
}

}  // namespace spark_operator::apis::kubeflow
