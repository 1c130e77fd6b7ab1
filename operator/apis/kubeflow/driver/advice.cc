#include "operator/apis/kubeflow/driver/advice.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/apis/kubeflow/driver/spec.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::apis::kubeflow {

std::vector<std::string> Advise(const Json& json, const std::string& field) {
  // The advised fields of a Connect server are among those of an application.
  const auto spec = SpecReader::Decode<KubeflowSpec>(json);
  std::vector<std::string> advice;
  for (const auto& [key, value] : spec.spark_conf) {
    if (const std::string doubt = spark::SuspectKey(key, spec.spark_version); !doubt.empty())
      advice.push_back(absl::StrCat(field, ".sparkConf[", key, "]: ", doubt));
  }
  const auto no_effect = [&](bool holds, const char* name, const char* why) {
    if (holds) advice.push_back(absl::StrCat(field, ".", name, ": has no effect ", why));
  };
  const RestartPolicySpec& restart = spec.restart_policy;
  no_effect(!restart.is_empty && restart.type.empty(), "restartPolicy", "without a type; set it, as to OnFailure");
  no_effect(restart.type == "OnFailure" && !restart.has_retry_counts, "restartPolicy",
            "without onFailureRetries or onSubmissionFailureRetries");
  no_effect(spec.dynamic_allocation.lacks_enabled, "dynamicAllocation", "unless enabled is true");
  no_effect(!spec.monitoring.is_empty && !spec.monitoring.prometheus, "monitoring", "without prometheus");
  return advice;
}

}  // namespace spark_operator::apis::kubeflow
