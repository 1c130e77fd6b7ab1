#include "operator/apis/apache/application/advice.h"

#include "absl/strings/str_cat.h"
#include "operator/apis/apache/advice.h"
#include "operator/apis/apache/application/spec.h"

namespace spark_operator::apis {
namespace {

void AdviseOnTolerations(const TolerationsSpec& spec, Advice& advice) {
  const auto no_effect = [&](bool is_set, std::string_view field, std::string_view why) {
    advice.NoEffect(is_set, absl::StrCat("applicationTolerations.", field), why);
  };
  no_effect(spec.application_timeout_config.termination_requeue_period_millis.is_set,
            "applicationTimeoutConfig.terminationRequeuePeriodMillis", "; clean-up follows events");
  if (spec.restart_config.restart_policy.value_or("Never") == "Never") {
    for (const std::string& key : spec.restart_config.keys_in_use)
      no_effect(key != "restartPolicy", "restartConfig." + key,
                " while restartPolicy is Never; set it, as to OnFailure");
  }
  if (spec.resource_retain_policy.value_or("Never") == "Never") {
    no_effect(spec.resource_retain_duration_millis.is_set, "resourceRetainDurationMillis",
              " while resourceRetainPolicy is Never; set it, as to Always");
  }
  if (const ExecutorCountsSpec& counts = spec.instance_config; counts.init_executors <= 0) {
    constexpr std::string_view kWhy = " while initExecutors is 0; set that too";
    no_effect(counts.min_executors.is_set && counts.min_executors.value != 0, "instanceConfig.minExecutors", kWhy);
    no_effect(counts.max_executors.is_set && counts.max_executors.value != 0, "instanceConfig.maxExecutors", kWhy);
  }
}

void AdviseOnTemplate(const ApacheSpec& spec, Advice& advice) {
  const Json& pod = spec.driver_spec.pod_template_spec;
  advice.NoEffect(!At(pod, "metadata", "name").is_null(), "driverSpec.podTemplateSpec.metadata.name",
                  "; use spark.kubernetes.driver.pod.name");
  const Json& restart = At(pod, "spec", "restartPolicy");
  advice.NoEffect(!restart.is_null() && restart != "Never", "driverSpec.podTemplateSpec.spec.restartPolicy",
                  "; use applicationTolerations.restartConfig");

  const std::vector<Json>& containers = Items(At(pod, "spec", "containers"));
  if (containers.empty()) return;
  // Spark's container is the one of this name, or else the first.
  const auto name = spec.spark_conf.find("spark.kubernetes.driver.podTemplateContainerName");
  size_t own = 0;
  while (own < containers.size() && name != spec.spark_conf.end() && At(containers[own], "name") != name->second) ++own;
  own %= containers.size();
  constexpr std::pair<const char*, const char*> kOverridden[] = {
      {"image", "spark.kubernetes.container.image"},
      {"imagePullPolicy", "spark.kubernetes.container.image.pullPolicy"},
      {"resources.requests.cpu", "spark.kubernetes.driver.request.cores"},
      {"resources.requests.memory", "spark.driver.memory"},
      {"resources.limits.memory", "spark.driver.memory"},
  };
  for (const auto& [path, property] : kOverridden) {
    advice.NoEffect(!AtPath(containers[own], path).is_null(),
                    absl::StrCat("driverSpec.podTemplateSpec.spec.containers[", own, "].", path),
                    absl::StrCat("; use ", property));
  }
}

}  // namespace

std::vector<std::string> AdviseOnApplication(const Json& json) {
  const auto spec = SpecReader::Decode<ApacheSpec>(json);
  Advice advice(spec);
  if (!spec.jars.empty())
    advice.NoEffect(spec.py_files.has_value(), "pyFiles", " beside jars; give a Python job its jars in spark.jars");
  if (!spec.jars.empty() || !spec.py_files.value_or("").empty())
    advice.NoEffect(spec.spark_r_files.has_value(), "sparkRFiles", " beside jars or pyFiles; remove those");
  AdviseOnTolerations(spec.application_tolerations, advice);
  AdviseOnTemplate(spec, advice);
  return std::move(advice.lines);
}

}  // namespace spark_operator::apis
