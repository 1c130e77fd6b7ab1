#include "operator/apis/apache/advice.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::apis {
namespace {

class Adviser {
 public:
  explicit Adviser(const Json& spec) : spec_(spec) {
    for (const auto& [key, value] : TextMap(At(spec, "sparkConf"))) {
      if (const std::string doubt = spark::SuspectKey(key, Text(Get("runtimeVersions.sparkVersion"))); !doubt.empty()) {
        advice_.push_back(absl::StrCat("spec.sparkConf[", key, "]: ", doubt));
      }
    }
    for (const char* field : {"runtimeVersions.scalaVersion", "runtimeVersions.jdkVersion"}) {
      NoEffect(field, "; the image decides");
    }
  }

  const Json& Get(std::string_view field) const { return AtPath(spec_, field); }

  // -1 is what the API server fills in for "off".
  void NoEffect(std::string_view field, std::string_view why) {
    if (!Get(field).is_null() && Get(field) != -1) Say(absl::StrCat("spec.", field, ": has no effect", why));
  }
  void Say(std::string text) { advice_.push_back(std::move(text)); }

  std::vector<std::string> Finish() && { return std::move(advice_); }

 private:
  const Json& spec_;
  std::vector<std::string> advice_;
};

void AdviseOnTolerations(Adviser& adviser) {
  const auto field = [](std::string_view name) { return absl::StrCat("applicationTolerations.", name); };
  const auto is_never = [&](const char* name) {
    return adviser.Get(field(name)).is_null() || adviser.Get(field(name)) == "Never";
  };
  adviser.NoEffect(field("applicationTimeoutConfig.terminationRequeuePeriodMillis"), "; clean-up follows events");
  if (is_never("restartConfig.restartPolicy")) {
    for (const auto& [name, value] : TextMap(adviser.Get(field("restartConfig")))) {
      if (name == "restartPolicy") continue;
      adviser.NoEffect(field("restartConfig." + name), " while restartPolicy is Never; set it, as to OnFailure");
    }
  }
  if (is_never("resourceRetainPolicy")) {
    adviser.NoEffect(field("resourceRetainDurationMillis"),
                     " while resourceRetainPolicy is Never; set it, as to Always");
  }
  if (Integer(adviser.Get(field("instanceConfig.initExecutors"))).value_or(0) <= 0) {
    for (const char* name : {"instanceConfig.minExecutors", "instanceConfig.maxExecutors"}) {
      if (adviser.Get(field(name)) != 0) adviser.NoEffect(field(name), " while initExecutors is 0; set that too");
    }
  }
}

void AdviseOnTemplate(const Json& spec, Adviser& adviser) {
  adviser.NoEffect("driverSpec.podTemplateSpec.metadata.name", "; use spark.kubernetes.driver.pod.name");
  if (adviser.Get("driverSpec.podTemplateSpec.spec.restartPolicy") != "Never") {
    adviser.NoEffect("driverSpec.podTemplateSpec.spec.restartPolicy", "; use applicationTolerations.restartConfig");
  }
  const std::vector<Json>& containers = Items(adviser.Get("driverSpec.podTemplateSpec.spec.containers"));
  if (containers.empty()) return;
  const Json& name = At(spec, "sparkConf", "spark.kubernetes.driver.podTemplateContainerName");
  size_t own = 0;
  while (own < containers.size() && !name.is_null() && At(containers[own], "name") != name) ++own;
  own %= containers.size();
  const Json& container = containers[own];
  const std::pair<const char*, const Json*> replaced[] = {
      {"image: has no effect; use spark.kubernetes.container.image", &At(container, "image")},
      {"imagePullPolicy: has no effect; use spark.kubernetes.container.image.pullPolicy",
       &At(container, "imagePullPolicy")},
      {"resources.requests.cpu: has no effect; use spark.kubernetes.driver.request.cores",
       &At(container, "resources", "requests", "cpu")},
      {"resources.requests.memory: has no effect; use spark.driver.memory",
       &At(container, "resources", "requests", "memory")},
      {"resources.limits.memory: has no effect; use spark.driver.memory",
       &At(container, "resources", "limits", "memory")},
  };
  for (const auto& [text, value] : replaced) {
    if (!value->is_null())
      adviser.Say(absl::StrCat("spec.driverSpec.podTemplateSpec.spec.containers[", own, "].", text));
  }
}

}  // namespace

std::vector<std::string> AdviseOnApplication(const Json& spec) {
  Adviser adviser(spec);
  const bool has_jars = !Text(At(spec, "jars")).empty();
  if (has_jars) adviser.NoEffect("pyFiles", " beside jars; give a Python job its jars in spark.jars");
  if (has_jars || !Text(At(spec, "pyFiles")).empty())
    adviser.NoEffect("sparkRFiles", " beside jars or pyFiles; remove those");
  AdviseOnTolerations(adviser);
  AdviseOnTemplate(spec, adviser);
  return std::move(adviser).Finish();
}

std::vector<std::string> AdviseOnCluster(const Json& spec) {
  Adviser adviser(spec);
  for (const std::string role : {"masterSpec.", "workerSpec."}) {
    for (const char* field : {"serviceMetadata.name", "statefulSetMetadata.name"}) {
      adviser.NoEffect(role + field, "; names follow the cluster's");
    }
    adviser.NoEffect(role + "statefulSetSpec.replicas", "; use clusterTolerations.instanceConfig");
    adviser.NoEffect(role + "statefulSetSpec.template.spec.schedulerName", "; use spark.kubernetes.scheduler.name");
    adviser.NoEffect(role + "statefulSetSpec.template.spec.terminationGracePeriodSeconds", "; it is always 0");
  }
  adviser.NoEffect("workerSpec.statefulSetSpec.template.spec.dnsConfig", "; workers search their own Service");
  const Json& workers = adviser.Get("clusterTolerations.instanceConfig");
  if (Integer(At(workers, "minWorkers")) >= Integer(At(workers, "maxWorkers"))) {
    adviser.NoEffect("workerSpec.horizontalPodAutoscalerSpec", " unless maxWorkers is above minWorkers");
  }
  return std::move(adviser).Finish();
}

}  // namespace spark_operator::apis
