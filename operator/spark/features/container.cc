// The image, environment and command line of Spark's container.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddContainerBasics(Draft& draft) {
  constexpr const char* kImage = "spark.kubernetes.container.image";
  constexpr const char* kPullPolicy = "spark.kubernetes.container.image.pullPolicy";
  const Conf& conf = draft.conf;
  const std::string image = conf.Get("spark.kubernetes.driver.container.image", conf.Get(kImage));
  if (image.empty()) return conf.Error(kImage, "is required");
  const std::string policy = conf.Get(kPullPolicy, "IfNotPresent");
  if (policy != "Always" && policy != "Never" && policy != "IfNotPresent") {
    return conf.Error(kPullPolicy, "must be Always, Never or IfNotPresent");
  }
  if (Text(At(draft.container, "name")).empty()) draft.container["name"] = "spark-kubernetes-driver";
  draft.container["image"] = image;
  draft.container["imagePullPolicy"] = policy;
  for (const std::string& secret : conf.List("spark.kubernetes.container.image.pullSecrets")) {
    draft.spec["imagePullSecrets"].push_back(Fields({{"name", secret}}));
  }
  draft.spec["restartPolicy"] = "Never";

  draft.AddVariable("SPARK_USER", "spark");
  draft.AddVariable("SPARK_APPLICATION_ID", draft.in.app_id);
  for (const auto& [name, value] : conf.Under("spark.kubernetes.driverEnv.")) draft.AddVariable(name, value);
  draft.container["env"].emplace_back(Fields({{"name", "SPARK_DRIVER_BIND_ADDRESS"}}))["valueFrom"]["fieldRef"] =
      Fields({{"apiVersion", "v1"}, {"fieldPath", "status.podIP"}});
  return absl::OkStatus();
}

absl::Status AddCommand(Draft& draft) {
  const Submission& in = draft.in;
  draft.conf.Set("spark.kubernetes.resource.type", in.language == Language::kJvm      ? "java"
                                                   : in.language == Language::kPython ? "python"
                                                                                      : "r");
  if (in.language == Language::kPython) {
    const std::string python = draft.conf.Get("spark.pyspark.python");
    const std::string driver_python = draft.conf.Get("spark.pyspark.driver.python", python);
    if (!python.empty()) draft.AddVariable("PYSPARK_PYTHON", python);
    if (!driver_python.empty()) draft.AddVariable("PYSPARK_DRIVER_PYTHON", driver_python);
  }
  std::vector<std::string> words = {"driver"};
  if (!in.proxy_user.empty()) words.insert(words.end(), {"--proxy-user", in.proxy_user});
  words.insert(words.end(), {"--properties-file", absl::StrCat(kPropertiesFolder, "/", kPropertiesFile), "--class",
                             in.main_class, in.main_resource.empty() ? "spark-internal" : in.main_resource});
  words.insert(words.end(), in.arguments.begin(), in.arguments.end());
  for (std::string& word : words) draft.container["args"].push_back(std::move(word));
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
