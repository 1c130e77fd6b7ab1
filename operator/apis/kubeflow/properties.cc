#include "operator/apis/kubeflow/properties.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/apis/run_policy.h"
#include "operator/base/status.h"

namespace spark_operator::apis::kubeflow {
std::string_view WhyRefused(std::string_view key) {
  if (key == "spark.master") return "is the operator's to set";
  if (!absl::ConsumePrefix(&key, "spark.kubernetes.")) return "";
  if (key == "driver.master") return "cannot be set here; an application has spec.driver.kubernetesMaster";
  if (key == "container.image" || key == "driver.container.image" || key == "executor.container.image")
    return "cannot be set here; use spec.image or the role's own";
  if (!absl::ConsumePrefix(&key, "authenticate.")) return "";
  const bool has_role = absl::ConsumePrefix(&key, "driver.") || absl::ConsumePrefix(&key, "executor.");
  if (has_role && key == "serviceAccountName") return "cannot be set here; use the role's service account";
  return key == "oauthToken" || key == "oauthTokenFile" ? "cannot be set; pods use their service account" : "";
}

absl::StatusOr<spark::Conf> UsersConf(const Json& spec, const std::string& ns) {
  constexpr const char* kNamespace = "spark.kubernetes.namespace";
  spark::Conf conf(TextMap(At(spec, "sparkConf")), "spec.sparkConf");
  for (const auto& [key, value] : conf.values()) {
    if (const std::string_view why = WhyRefused(key); !why.empty()) return conf.Error(key, why);
  }
  if (conf.Get(kNamespace, ns) != ns) return conf.Error(kNamespace, "must be the resource's own namespace, " + ns);
  // A driver in a pod finds the API server by this name.
  conf.Set("spark.master", "k8s://https://kubernetes.default.svc");
  return conf;
}

void CopyField(const Json& spec, std::string_view path, const std::string& key, spark::Conf& conf) {
  const Json& value = AtPath(spec, path);
  std::string text = value.is_array()                          ? absl::StrJoin(TextList(value), ",")
                     : value.is_number() || value.is_boolean() ? Dump(value)
                                                               : Text(value);
  if (!text.empty()) conf.Set(key, std::move(text), absl::StrCat("spec.", path));
}

void CopyMap(const Json& spec, std::string_view path, const std::string& prefix, spark::Conf& conf) {
  for (const auto& [key, value] : TextMap(AtPath(spec, path)))
    conf.Set(prefix + key, value, absl::StrCat("spec.", path, "[", key, "]"));
}

void InheritLabels(const StringMap& labels, std::string_view role, spark::Conf& conf) {
  constexpr std::string_view kSparks[] = {"spark-app-selector", "spark-app-name", "spark-role",
                                          "spark-version",      "spark-exec-id",  "spark-exec-resourceprofile-id"};
  for (const auto& [key, value] : labels) {
    if (key.starts_with("kueue.x-k8s.io/") || std::ranges::contains(kSparks, key)) continue;
    conf.Set(absl::StrCat("spark.kubernetes.", role, ".label.", key), value,
             absl::StrCat("metadata.labels[", key, "]"));
  }
}

absl::Status SetDynamicAllocation(const Json& spec, spark::Conf& conf) {
  if (!IsTrue(At(spec, "dynamicAllocation", "enabled"))) return absl::OkStatus();
  const std::string prefix = "spark.dynamicAllocation.";
  for (const std::string name : {"enabled", "initialExecutors", "minExecutors", "maxExecutors"}) {
    CopyField(spec, "dynamicAllocation." + name, prefix + name, conf);
  }
  conf.Set(prefix + "shuffleTracking.enabled", "true");
  CopyField(spec, "dynamicAllocation.shuffleTrackingEnabled", prefix + "shuffleTracking.enabled", conf);
  CopyField(spec, "dynamicAllocation.shuffleTrackingTimeout", prefix + "shuffleTracking.timeout", conf);
  // Spark refuses these too, but only once its pod runs.
  ASSIGN_OR_RETURN(const int64_t most, conf.Number(prefix + "maxExecutors", INT32_MAX, 1, INT32_MAX));
  RETURN_IF_ERROR(conf.Number(prefix + "minExecutors", 0, 0, most).status());
  return conf.Number(prefix + "initialExecutors", 0, 0, most).status();
}

bool AllocatesDynamically(const Json& spec) {
  return IsTrue(At(spec, "dynamicAllocation", "enabled")) || AsksForDynamicAllocation(spec);
}

}  // namespace spark_operator::apis::kubeflow
